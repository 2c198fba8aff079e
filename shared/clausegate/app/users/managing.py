"""Giving and taking away access, and listing who has it."""

from typing import get_args

from clausegate.adapters.cognito import UserPool
from clausegate.app.api.user_shapes import Collections, CollectionView, GrantRequest, RevokeRequest, UserView
from clausegate.app.storage.locking import retried
from clausegate.app.wiring import Services
from clausegate.core.errors import NotFoundError
from clausegate.core.records import ResultPage
from clausegate.core.users import USERS, Access, User


def find_user(services: Services, email: str) -> User:
    """Give a person's row, or one with no access."""
    return services.records.get(User, USERS, email) or User(id=email)


def grant(services: Services, collection: str, request: GrantRequest) -> UserView:
    user = _add(services, collection, request)
    pool = _pool(services) if request.invite else None
    return _view(services, user, collection).model_copy(update={"invited": bool(pool and pool.invite(user.id))})


def revoke(services: Services, collection: str, request: RevokeRequest) -> UserView:
    """The row is what admits a request, so it changes first. With no access left, the sign-in goes too."""
    user = _remove(services, collection, request)
    if not user.access:
        if pool := _pool(services):
            pool.remove(user.id)
        services.records.delete(User, USERS, user.id)
    return _view(services, user, collection)


def list_users(services: Services, collection: str, *, limit: int, cursor: str | None) -> ResultPage[UserView]:
    page = services.records.page(User, USERS, limit=limit, cursor=cursor)
    return ResultPage(
        items=[_view(services, each, collection) for each in page.items if collection in each.access], next=page.next
    )


def list_collections(services: Services, user: User | None, *, limit: int, cursor: str | None) -> Collections:
    """A person sees only their own. A caller whom IAM has admitted sees each that has a document."""
    known = user.access if user else services.uploads.folders("documents/")
    names = sorted(name for name in known if name > (cursor or ""))
    return Collections(
        items=[CollectionView(name=name, access=user.access[name] if user else None) for name in names[:limit]],
        next=names[limit - 1] if names[limit:] else None,
        email=user.id if user else None,
    )


@retried
def _add(services: Services, collection: str, request: GrantRequest) -> User:
    user = find_user(services, request.email)
    held = {*user.access.get(collection, ()), *request.access}
    user.access[collection] = [each for each in get_args(Access) if each in held]
    services.records.save(user)
    return user


@retried
def _remove(services: Services, collection: str, request: RevokeRequest) -> User:
    user = find_user(services, request.email)
    # A row with no access is left by a removal that did not finish.
    if not user.revision or not (request.everywhere or collection in user.access or not user.access):
        raise NotFoundError(
            f"{request.email} has no access to {'any collection' if request.everywhere else repr(collection)}."
        )
    for name in list(user.access) if request.everywhere else user.access.keys() & {collection}:
        user.access[name] = [each for each in user.access[name] if request.access and each not in request.access]
    user.access = {name: held for name, held in user.access.items() if held}
    services.records.save(user)
    return user


def _pool(services: Services) -> UserPool | None:
    return UserPool(services.aws, pool) if (pool := services.settings.user_pool) else None


def _view(services: Services, user: User, collection: str) -> UserView:
    return UserView(
        email=user.id,
        access=user.access.get(collection, []),
        elsewhere=sorted(user.access.keys() - {collection}),
        console=services.settings.console_url,
    )
