import pytest

from clausegate.controller.verification.alignment import align
from clausegate.controller.verification.guards import fired_guards
from clausegate.controller.verification.rules import split_rules
from clausegate.controller.verification.wording import Wording

ROWS = "Data: Invoices | Retention: 7 years | Owner: Finance\nData: Tickets | Retention: 5 years | Owner: Support"


def guards(claim, evidence):
    return fired_guards(align(Wording(claim), split_rules(evidence)))


@pytest.mark.parametrize(
    ("guard", "evidence", "claim"),
    [
        ("number", "Keys rotate every 90 days.", "Keys rotate every nine days."),
        ("scope", ROWS, "Invoices have a retention of 5 years."),
        ("unit", "Refunds take 10 business days.", "Refunds take 10 days."),
        ("unit", "The fee is €500.", "The fee is $500."),
        ("unit", "Each site pays $5 per user.", "Each site pays $5 per site."),
        ("cap", "Staff must read the code and sign it within 5 days.", "Staff must read the code."),
        ("date", "The lease ends on 2 May 2027.", "The lease ends on February 5, 2027."),
        ("date", "The lease ends on 02/05/2027.", "The lease ends on 2 May 2027."),
        ("bound", "Keys have at least 256 bits.", "Keys have at most 256 bits."),
        ("bound", "Gifts over $50 are reported.", "Gifts of $50 or more are reported."),
        ("bound", "Disks are wiped before disposal.", "Disks are wiped after disposal."),
        ("cap", "Meals are refunded up to $40.", "Meals are refunded."),
        ("negation", "Backups are not encrypted.", "Backups are encrypted."),
        ("modality", "Staff may work remotely.", "Staff must work remotely."),
        ("modality", "Staff should lock screens.", "Staff lock screens."),
        ("modality", "Staff need not attend.", "Staff must not attend."),
        ("modality", "No party may assign the lease.", "A party may assign the lease."),
        ("modality", "Only admins may approve.", "Only admins must approve."),
        ("modality", "Hosts must patch and may reboot.", "Hosts may patch and must reboot."),
        ("party", "The Buyer must notify the Seller.", "The Seller must notify the Buyer."),
        ("party", "The Assignee must file the deed.", "The Assignor must file the deed."),
        ("party", "Employers pay the levy.", "Employees pay the levy."),
        ("scope", "Banks must report suspicious transfers.", "Banks must flag transfers."),
        ("scope", "Shops may return damaged goods.", "Shops may send back goods."),
        ("scope", "Staff who drive company vans must hold a licence.", "Workers must hold a licence."),
        ("and_or", "Bring a passport and a visa.", "Bring a visa or a passport."),
        ("and_or", "Hosts must keep audit logs and review them.", "Hosts must keep audit logs or review them."),
        ("exception", "Data is deleted unless required by law.", "Data is deleted."),
        ("exception", "Data is deleted unless a user objects.", "Data is deleted if a user objects."),
        ("condition", "If fraud is suspected, banks may block cards.", "Banks may block cards."),
        ("scope", "Privileged accounts need tokens.", "All accounts need tokens."),
        ("scope", "Only managers sign orders.", "Managers sign orders."),
        ("scope", "Managers sign orders.", "Only managers sign orders."),
        ("scope", "Refunds are usually paid in cash.", "Refunds are always paid in cash."),
        (
            "scope",
            "Staff may leave if:\n(a) work is done; and\n(b) cover is found.",
            "Staff may leave if work is done.",
        ),
        ("scope", "Vendors must:\n(a) return data; or\n(b) destroy it.", "Vendors must return data."),
    ],
)
def test_an_altered_rule_fires_its_guard(guard, evidence, claim):
    assert guard in guards(claim, evidence)


@pytest.mark.parametrize(
    ("evidence", "claim"),
    [
        ("Logs are kept for twelve (12) months.", "Logs are kept for a year."),
        ("The cap is one hundred and fifty thousand dollars.", "The cap is $150,000."),
        ("The cap is $1.5m.", "The cap is USD 1,500,000."),
        ("Tests run quarterly.", "Tests run every three months."),
        ("Reply within 48 hours.", "Reply no later than two days."),
        ("The lease ends on the 2nd day of May, 2027.", "The lease ends on 2027-05-02."),
        ("Logs must not be kept for more than 30 days.", "Logs may be kept for at most 30 days."),
        ("No party may assign the lease.", "A party can't assign the lease."),
        ("Guests may enter only with an escort.", "Guests must not enter without an escort."),
        ("Hosts must keep audit logs and review them weekly.", "Hosts must keep audit logs."),
        ("Banks must report suspicious transfers.", "Banks must flag dubious transfers."),
        ("The Lessor must notify the Lessee.", "The Lessee must be notified by the Lessor."),
        ("Hosts must patch, and they may reboot.", "Hosts may reboot."),
        ("Staff must not:\n(a) share keys; or\n(b) copy data.", "Staff must not copy data."),
        ("Visitors sign in. Exceptions must be approved by Security.", "Security must approve exceptions."),
        (ROWS, "Invoices have a retention of seven years."),
    ],
)
def test_another_way_to_say_the_same_fires_none(evidence, claim):
    assert guards(claim, evidence) == ()
