from allauth.account import views as allauth
from django.urls import path

from callbreak_platform.pages.accounts import (
    import_views,
    mail_views,
    person_views,
    providers,
    staff_views,
    team_views,
    views,
)

set_password = views.SetPasswordView.as_view()

urlpatterns = [
    path("accounts/signup/", views.SignupView.as_view(), name="account_signup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
    path("accounts/password/change/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
    path("accounts/password/<uidb64>/<token>/", set_password, name="set-password"),
    path("accounts/first-organiser/<key>/", views.first_organiser, name="first-organiser"),
    path("accounts/password/lost/", mail_views.lost_password, name="lost-password"),
    path("accounts/with/<name>/", providers.leave_for, name="leave-for"),
    path("accounts/with-signup/", providers.SignupView.as_view(), name="socialaccount_signup"),
    path("accounts/github/callback/", providers.github_callback, name="github_callback"),
    path(
        "accounts/oidc/<provider_id>/callback/",
        providers.oidc_callback,
        name="openid_connect_callback",
    ),
    path("account/disconnect/<name>/", providers.disconnect, name="disconnect"),
    path("account/details/", views.identity, name="identity"),
    path("account/address/", mail_views.address, name="address"),
    path("account/address/<key>/", mail_views.confirm_address, name="confirm-address"),
    path("account/", views.account, name="account"),
    path("account/tokens/", views.new_token, name="new-token"),
    path("account/tokens/<int:token_id>/revoke/", views.revoke_token, name="revoke-token"),
    path("teams/", team_views.team_list, name="teams"),
    path("teams/<int:team_id>/", team_views.team_page, name="team"),
    path("teams/mine/<slug:name>/", team_views.act, name="team-act"),
    path("teams/invitation/<slug:code>/", team_views.invitation, name="invitation"),
    path("teams/invitation/<slug:code>/join/", team_views.join, name="join"),
    path("organise/settings/", staff_views.policy, name="policy"),
    path("organise/people/", staff_views.people, name="people"),
    path("organise/people/<int:user_id>/password/", staff_views.reset_password, name="reset"),
    path("organise/people/<int:user_id>/staff/", staff_views.set_staff, name="set-staff"),
    path("organise/people/<int:user_id>/", person_views.person_page, name="person"),
    path("organise/people/<int:user_id>/do/<slug:name>/", person_views.act, name="person-act"),
    path("organise/people/import/", import_views.class_list, name="class-list"),
    path("organise/people/import/links.csv", import_views.link_sheet, name="link-sheet"),
    path("teams/<int:team_id>/rename/", person_views.rename_team, name="rename-team"),
]
