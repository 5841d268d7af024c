from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpResponse
from django.shortcuts import redirect, render

from callbreak_platform.jobs.models import HostFailure
from callbreak_platform.pages.shortcuts import (
    UserRequest,
    login_required,
    posted,
    refusal_shown_on,
    staff_only,
)
from callbreak_platform.web.inputs import PasswordForm
from callbreak_platform.work.state import current_state
from callbreak_platform.workflows.account_deletion import delete_account, seasons_that_keep


@staff_only
def operations(request: UserRequest) -> HttpResponse:
    context = {"state": current_state(), "failures": HostFailure.objects.order_by("-at")[:20]}
    return render(request, "operations/state.html", context)


@login_required
def deletion(request: UserRequest) -> HttpResponse:
    form = PasswordForm(posted(request))
    if form.is_valid():
        with refusal_shown_on(form):
            delete_account(request.user, form.cleaned_data["password"])
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("home")
    context = {"form": form, "keeping": seasons_that_keep(request.user)}
    return render(request, "operations/delete_account.html", context)
