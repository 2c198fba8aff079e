"""Words that mean about the same in policies and contracts, so that an everyday question finds a formal rule."""

from functools import lru_cache

from clausegate.language.terms import STOP_WORDS, stem, terms, words

# A line is one sense. A phrase with a word of grammar ("set up") is only looked for in questions.
_SENSES = """
vendor, supplier, third party, service provider, subcontractor, contractor
subcontractor, subprocessor, sub processor
customer, client, buyer, purchaser
employee, staff, personnel, worker, workforce
counterparty, other party, other side
affiliate, subsidiary, group company
regulator, authority, supervisor, agency
manager, supervisor, boss
company, organization, organisation, firm, business, corporation
government, federal, gov
owner, accountable, responsible, responsibility, in charge
visitor, guest
child, children, minor
leaver, terminated, termination, departing, separation, offboarding, fired, dismissed, quit, resign
joiner, new hire, onboarding, newcomer
hire, employ, recruit, engage
keep, kept, retain, retention, hold, held, store, preserve, maintain, hang on
delete, deletion, destroy, destruction, erase, purge, dispose, disposal, wipe, sanitize, get rid
return, give back, hand back, send back
notify, notice, notification, tell, told, inform, report, warn, warning, alert, heads up
disclose, disclosure, share, reveal, divulge, pass on
publish, publicly, public, announce, post
send, sent, submit, submission, deliver, file, transmit, upload, furnish
approve, approval, authorize, authorization, authorise, consent, permission, sign off
certify, certification, attest, attestation, sign off
allow, permit, permitted, acceptable, entitled, ok, okay
prohibit, forbid, forbidden, ban, bar, restrict, restriction, prevent, refrain, disallow
require, mandatory, obligation, obliged, duty, compulsory, commitment
optional, voluntary, discretion
exception, exempt, exemption, exclusion, exclude, waiver, carve out, carved out, deviation
end, terminate, termination, expire, expiry, expiration, cancel, cease, stop, close
start, begin, commence, effective, take effect, kick in
renew, renewal, extend, extension, roll over
survive, continue, remain, outlast
suspend, suspension, pause, freeze, halt
revoke, revocation, disable, deactivate, remove, withdraw, cut off, cutting off, shut off, turn off
lose, lost, loss, forfeit
stolen, theft, steal
change, modify, modification, amend, amendment, alter, update, revise
rotate, rotation, change, reset, replace
fix, remediate, remediation, remedy, cure, correct, resolve, repair, patch, mitigate
review, check, assess, assessment, evaluate, examine, verify, vet
audit, inspect, inspection, examine
investigate, investigation, look into, looks into, inquiry
test, exercise, drill, rehearse
monitor, track, watch, oversee, oversight
log, record, audit trail
train, training, course, awareness, education
escalate, raise, refer
object, objection, oppose, push back, veto
dispute, challenge, contest, disagree, disagreement
sue, lawsuit, litigation, suit, legal action, proceeding
court, jurisdiction, venue, forum
assign, assignment, transfer, delegate, novate, hand over
buy, purchase, procure, acquire, order
sell, sale, resell, distribute
merger, acquisition, takeover, consolidation
bankrupt, bankruptcy, insolvent, insolvency, liquidation, receivership
pay, paid, payment, remit, reimburse
invoice, bill, billing
price, pricing, cost, fee, charge, rate, expense
refund, repay, money back, reimburse
revenue, income, proceeds, sales, receipts
salary, wage, compensation, remuneration
fine, penalty, penalize, penalise, punish, punitive, sanction, discipline, disciplinary
late, overdue, delay, past due
cap, limit, limitation, maximum, ceiling, exceed, longest, largest
minimum, least, shortest, smallest, floor
threshold, trigger, level
liable, liability, on the hook
indemnify, indemnity, indemnification, hold harmless, defend
warranty, warrant, guarantee, promise, assure
breach, violation, violate, default, noncompliance, break, infringe
breach, incident, compromise, leak, hack, intrusion
fail, failure, miss, missed
outage, downtime, disruption, interruption, unavailable
uptime, availability
defect, error, fault, flaw, bug, mistake
vulnerability, weakness, finding, flaw
mismatch, discrepancy, variance, difference, inconsistency
conflict, clash, inconsistency, contradict
prevail, precedence, override, supersede, wins
idle, inactive, inactivity, unattended, dormant, unused
stale, old, outdated, age
login, logon, log in, sign in, authenticate, authentication
password, passphrase, credential, passcode
mfa, 2fa, multi factor, two factor, second factor, multifactor
sso, single sign
admin, administrator, administrative, privileged, root, superuser
laptop, computer, device, workstation, endpoint
phone, mobile, telephone, smartphone
email, mail, mailbox, inbox
encrypt, encryption, cryptographic, cipher
malware, virus, malicious code, antivirus
backup, back up, archive
recover, recovery, restore, restoration
disaster, contingency, continuity
app, application, software, program
deploy, implement, release, install, launch, roll out, go live
remote, telework, offsite, from home
abroad, overseas, foreign, international, cross border
facility, premises, site, building, location, office
territory, region, geography, geographic, area, country
data, information
pii, personal data, personal information, personally identifiable
confidential, secret, proprietary, sensitive, nonpublic
ip, intellectual property, patent, copyright, trademark
own, ownership, title, belong, vest, property
license, licence
copy, reproduce, duplicate
oral, orally, verbal, verbally, spoken
write, written, writing, documented
combine, group, merge, bundle, aggregate, consolidate
reject, refuse, decline, deny, block, turn down
ask, request, demand
help, assist, assistance, support, cooperate
choose, select, pick, elect
qualify, eligible, eligibility, criteria
comment, consultation, feedback
major, significant, material, substantial, big
urgent, emergency, critical
severity, severe, serious, priority
annual, annually, yearly, year
monthly, month
weekly, week
daily, day
before, prior, advance, ahead, beforehand
after, following, afterwards, subsequent
deadline, due, later than
immediately, promptly, right away, undue delay
forever, perpetual, perpetuity, indefinitely, permanent
temporary, interim, provisional
reason, cause, grounds
purpose, goal, objective, aim
vacation, holiday, time off, pto
gift, hospitality, gratuity
bribe, bribery, corruption, kickback
compete, competitor, competitive, competing, competition, rival, noncompete
solicit, solicitation, poach, entice, induce, recruit
disparage, defame, derogatory, criticize, criticise, denigrate
exclusive, exclusively, exclusivity, sole
lawyer, attorney, counsel, advisor, adviser, consultant
insurance, insured, coverage, insurer
royalty, commission, profit, revenue
joint, jointly, co own
license, licence, sublicense, licensee, licensor
transferable, assignable, nontransferable, nonassignable
unlimited, uncapped, unrestricted
damages, compensation, losses
books, records, accounts, ledger
goods, products, merchandise, stock, inventory
ship, shipment, deliver, delivery, dispatch, freight
discount, rebate, reduction
increase, raise, rise, uplift
decrease, reduce, lower, cut
quantity, volume, amount, units
subpoena, court order, compelled, legal process
law, statute, legislation, regulation
advertise, advertising, promotion, marketing, publicity
logo, trademark, brand, trade name
decompile, disassemble, reverse engineer
invention, discovery, work product
die, death, deceased
sick, sickness, illness, injury
complain, complaint, grievance
wrong, incorrect, invalid, unsuccessful, failed
lock, lockout, block
online, electronic, electronically, digital
document, record, register
method, way, means, manner
"""


@lru_cache(maxsize=8)
def _table(extra: tuple[tuple[str, ...], ...]) -> dict[tuple[str, ...], list[str]]:
    table: dict[tuple[str, ...], list[str]] = {}
    for sense in (*(line.split(", ") for line in _SENSES.strip().splitlines()), *extra):
        plain = [entry for entry in sense if words(entry) and STOP_WORDS.isdisjoint(words(entry))]
        searchable = [" ".join(terms(entry)[:2]) for entry in plain]  # The index holds stems, and pairs of them.
        for entry in sense:
            table.setdefault(tuple(map(stem, words(entry))), []).extend(searchable)
    return table


def find_synonyms(query: str, extra: tuple[tuple[str, ...], ...] = ()) -> dict[str, tuple[str, ...]]:
    """For each stem of a query, give the terms that may stand for it or for a phrase that it is in."""
    table, stems = _table(extra), [stem(word) for word in words(query)]
    found: dict[str, dict[str, None]] = {}
    for start in range(len(stems)):
        for end in range(start + 1, min(start + 3, len(stems)) + 1):
            if others := table.get(tuple(stems[start:end])):
                for member in stems[start:end]:
                    found.setdefault(member, {}).update(dict.fromkeys(other for other in others if other != member))
    return {member: tuple(others) for member, others in found.items()}
