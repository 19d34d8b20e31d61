import pytest

from occ_core.errors import OccError
from occ_core.hosting.login import LoginAccess

AUTH = {"client_id": "occ", "cookie_secret": "long enough to be a secret"}
ALLOWED = "lab.example, @field.example Kim@other.example"


def claims(email, **more):
    return {"is_logged_in": True, "email": email, "email_verified": True, **more}


@pytest.mark.parametrize("email", ["Ada@LAB.example", "ben@field.example", "kim@other.example"])
def test_listed_addresses_and_domains_are_let_in(email):
    assert LoginAccess(AUTH, ALLOWED).user_of(claims(email)) == email.lower()


@pytest.mark.parametrize(
    "email",
    [
        "lee@other.example",
        "ada@notlab.example",
        "ada@sub.lab.example",
        "ada@lab.example.other.example",
        "ada@lab.example@other.example",
        "\N{KELVIN SIGN}im@other.example",
        "lab.example",
        None,
    ],
)
def test_look_alikes_are_not(email):
    with pytest.raises(OccError):
        LoginAccess(AUTH, ALLOWED).user_of(claims(email))


def test_an_address_counts_only_if_the_provider_vouches_for_it():
    silent = {"is_logged_in": True, "email": "ada@lab.example"}
    strict, trusting = LoginAccess(AUTH, ALLOWED), LoginAccess(AUTH, ALLOWED, trust_email=True)
    assert trusting.user_of(silent) == "ada@lab.example"
    for access, given in [
        (strict, silent),
        (strict, silent | {"email_verified": "false"}),
        (trusting, silent | {"email_verified": False}),
    ]:
        with pytest.raises(OccError, match="does not confirm"):
            access.user_of(given)


def test_a_placeholder_secret_is_refused():
    with pytest.raises(OccError, match="cookie_secret"):
        LoginAccess(AUTH | {"cookie_secret": "xxx"}, ALLOWED)
