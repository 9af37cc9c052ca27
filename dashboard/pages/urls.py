from django.urls import URLPattern, URLResolver, path

from dashboard.pages import home

urlpatterns: list[URLPattern | URLResolver] = [
    path("", home.home, name="home"),
]
