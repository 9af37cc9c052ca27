from django.urls import path

from dashboard.accounts.oidc import PROVIDER
from dashboard.pages.people import account, audit, directory, joining, signing_in, single_sign_on, tokens

urlpatterns = [
    path("sign-in/", signing_in.sign_in, name="sign-in"),
    path("sign-out/", signing_in.sign_out, name="sign-out"),
    path("sign-in/oidc/", single_sign_on.start, name="oidc-start"),
    # allauth finds its callback by this name and argument.
    path("sign-in/oidc/callback/", single_sign_on.callback, {"provider_id": PROVIDER}, name="openid_connect_callback"),
    path("welcome/<str:secret>/", joining.welcome, name="first-admin"),
    path("join/<str:secret>/", joining.join, name="join"),
    path("reset/<str:secret>/", joining.reset, name="reset"),
    path("account/", account.account, name="account"),
    path("account/email/", account.change_email, name="account-email"),
    path("account/password/", account.change_password, name="account-password"),
    path("account/connect/", single_sign_on.connect, name="account-connect"),
    path("account/tokens/", tokens.tokens, name="tokens"),
    path("account/tokens/<int:pk>/revoke/", tokens.revoke, name="token-revoke"),
    path("people/", directory.everyone, name="people"),
    path("people/invitations/<int:pk>/withdraw/", directory.withdraw, name="invitation-withdraw"),
    path("people/<int:pk>/", directory.one_person, name="person"),
    path("people/<int:pk>/role/", directory.change_role, name="person-role"),
    path("people/<int:pk>/reset-link/", directory.issue_reset, name="person-reset"),
    path("people/<int:pk>/deactivate/", directory.deactivate, name="person-deactivate"),
    path("people/<int:pk>/reactivate/", directory.reactivate, name="person-reactivate"),
    path("people/<int:pk>/remove/", directory.remove, name="person-remove"),
    path("audit/", audit.trail, name="audit"),
    path("audit/<int:number>/", audit.event, name="audit-event"),
    path("audit/export.jsonl", audit.export, {"extension": "jsonl"}, name="audit-jsonl"),
    path("audit/export.csv", audit.export, {"extension": "csv"}, name="audit-csv"),
    path("audit/checkpoint.json", audit.checkpoint, name="audit-checkpoint"),
    path("audit/verify/", audit.verify, name="audit-verify"),
]
