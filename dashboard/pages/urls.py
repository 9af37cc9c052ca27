from django.urls import URLPattern, URLResolver, include, path

from dashboard.pages import home

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
    path("", include("dashboard.pages.people.urls")),
]
