from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from callbreak_platform.accounts.forms import FirstOrganiserForm
from callbreak_platform.accounts.links import first_organiser_link
from callbreak_platform.accounts.tokens import issue_token
from callbreak_platform.web.pages import UserRequest, button, posted


@transaction.atomic
def first_organiser(request: HttpRequest, key: str) -> HttpResponse:
    if not constant_time_compare(request.path, first_organiser_link() or ""):
        raise Http404
    form = FirstOrganiserForm(posted(request))
    if form.is_valid():
        form.instance.is_staff = form.instance.is_superuser = True
        login(request, form.save())
        return redirect("organise")
    return render(request, "accounts/first_organiser.html", {"form": form})


@login_required
def account(request: UserRequest) -> HttpResponse:
    return render(request, "accounts/account.html")


@button
@never_cache
def new_token(request: UserRequest) -> HttpResponse:
    return render(request, "accounts/account.html", {"new_token": issue_token(request.user)})


@button
def revoke_token(request: UserRequest, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    messages.success(request, "The token is revoked.")
    return redirect("account")
