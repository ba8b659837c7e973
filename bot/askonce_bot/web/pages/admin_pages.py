"""What editors may not touch: the settings, the public page, the editors and the keys."""

from fastapi import APIRouter
from starlette.responses import Response

from askonce_bot.desk.access import Editor
from askonce_bot.desk.presentation import setting_label
from askonce_bot.desk.refusal import Refusal
from askonce_bot.web.error_replies import trouble
from askonce_bot.web.templating import whole_number
from askonce_bot.web.visits import Admin, Id, Visit

router = APIRouter()


@router.get("/settings")
def show_settings(visit: Admin) -> Response:
    public_title = visit.console.public.title(visit.collection.name)
    return visit.page("settings_page.html", public_title=public_title, setting_label=setting_label)


@router.post("/settings")
def save_settings(visit: Admin) -> Response:
    """Only what was changed on the page is stored, so the rest goes on following the config and other admins."""
    changes = {}
    for name, choices in visit.collection.choices().items():
        offered, chosen = {str(value): value for value in choices}, visit.field(name)
        if chosen in offered and chosen != visit.field(f"{name}_was"):
            changes[name] = offered[chosen]
    if changes:
        visit.desk.settings.change(visit.collection.name, changes)
    return visit.go("settings", "settings")


@router.post("/settings/public")
def set_public_page(visit: Admin) -> Response:
    if visit.field("action") == "publish":
        visit.console.public.publish(visit.collection.name, visit.field("title"))
        return visit.go("settings", "published")
    visit.console.public.withdraw(visit.collection.name)
    return visit.go("settings", "withdrawn")


@router.get("/editors")
def list_editors(visit: Admin) -> Response:
    return _editors(visit)


@router.post("/editors")
def add_editor(visit: Admin) -> Response:
    user_id = visit.field("user_id")
    try:
        editor = Editor(whole_number(user_id), visit.field("name") or user_id)
        visit.desk.access.add_editor(visit.collection.name, editor)
    except Refusal as refusal:
        return _editors(visit, refusal)
    return visit.go("editors", "editor_added")


@router.post("/editors/{user_id}/remove")
def remove_editor(visit: Admin, user_id: Id) -> Response:
    visit.desk.access.remove_editor(visit.collection.name, user_id)
    return visit.go("editors", "editor_removed")


@router.get("/keys")
def list_keys(visit: Admin) -> Response:
    return _keys(visit)


@router.post("/keys")
def add_key(visit: Admin) -> Response:
    """The key is in this reply and nowhere else, so there is no redirect."""
    name, may_edit = visit.field("name"), visit.field("may") == "edit"
    try:
        secret = visit.console.keys.add(name, visit.collection.name, visit.session.person, may_edit=may_edit)
    except Refusal as refusal:
        return _keys(visit, refusal)
    return _keys(visit, secret=secret)


@router.post("/keys/{key_id}/remove")
def remove_key(visit: Admin, key_id: Id) -> Response:
    visit.console.keys.remove(visit.collection.name, key_id)
    return visit.go("keys", "key_removed")


def _editors(visit: Visit, refusal: Refusal | None = None) -> Response:
    editors, problem = visit.desk.access.editors(visit.collection.name), refusal and trouble(visit.t, refusal)
    return visit.page("editors_page.html", 422 if refusal else 200, editors=editors, problem=problem)


def _keys(visit: Visit, refusal: Refusal | None = None, secret: str = "") -> Response:
    keys, problem = visit.console.keys.of(visit.collection.name), refusal and trouble(visit.t, refusal)
    return visit.page("keys_page.html", 422 if refusal else 200, keys=keys, problem=problem, secret=secret)
