"""Who a duty binds. A sentence's subject is often not that: "Logs must be kept" names nobody."""

import re

_PRONOUNS = frozenset("i we you they he she everyone everybody anyone nobody each either both".split())
_ROLES = frozenset(
    """party company organization organisation agency entity business firm corporation bank board committee council
    team staff personnel management leadership department office authority government commission institution group
    person people individual member official lead head agent client recipient applicant consultant tenant participant
    accountant assistant merchant registrant representative executive affiliate subsidiary guest analyst specialist
    principal counsel delegate associate candidate student colleague""".split()
)
_ROLE_ENDING = re.compile(r"\w{2,}(?:er|or|ee)")
# These end as roles do, or are capitalised as names are.
_THINGS = frozenset(
    """order number letter computer server router printer paper matter manner waiver transfer register other cover
    folder container cluster filter parameter identifier character browser scanner answer reminder disclaimer offer
    quarter power center layer border trigger banner header footer remainder factor error behavior door sector together
    however thereafter indicator vector sensor monitor labor guarantee degree fee contract section article clause
    paragraph exhibit schedule annex appendix addendum policy plan term notice product service software data system site
    report price license licence work material right date day period process program access use title interest audit
    nothing everything this that these those it there such all any none neither what which""".split()
)
_THING_ENDING = re.compile(r"\w{3,}(?:tion|sion|ment|ity|ance|ence|ness|ing|ure|al)")
_PREPOSITION = "of|in|on|at|to|for|from|with|without|by|under|as|upon|between|during|before|after|throughout|until"
_AFTER_HEAD = re.compile(
    rf" (?:{_PREPOSITION}|who|whom|whose|that|which|where|such as|including|hereto|hereunder|subject|responsible"
    rf"|[a-z]{{2,}}(?:ing|ed)(?= (?:an?|the|this|such|{_PREPOSITION})\b)|(?<=s )[a-z]{{2,}}ing)\b| \(",
    re.I,
)
# A verb outside a relative clause shows that the words are more than a noun phrase.
_CLAUSE = re.compile(r"(?:(?!\b(?:who|that|which)\b).)*\b(?:is|are|has|have|does|can|shall|will|agrees?|hereby)\b")
_COORDINATOR = re.compile(r",? (?:and|or|nor|and/or) |, ")
_NEGATIVE = re.compile(r"(?:neither|no|none(?= of)) ", re.I)
_PART = re.compile(r"(?:each|any|all|none|neither|either|both|one(?: or more)?) of ", re.I)
_DETERMINER = re.compile(r"(?:the|an?|each|every|any|all|no|such|neither|either|both|our|your|its|this) ", re.I)
_LONGEST_PARTY = 250

_ADVERBS = r"(?:(?:\w+ly|also|only|not|first|then|always|never|at all times) )*"
_PARTICIPLE = r"\w+ed|\w+[^ep]en|\w+wn|made|paid|kept|sent|held|done|set|put|met|built|dealt|sold|borne|run"
_PASSIVE = re.compile(rf"{_ADVERBS}be {_ADVERBS}(?:{_PARTICIPLE})\b", re.I)
_AGENT = re.compile(r" (?:(?:or|and) \w+ |(?:(?!\w+ed\b)[\w'’-]+ ){1,5})?by ([^,;:.()]{1,80})")
_AGENT_END = re.compile(
    rf" (?!of )(?:{_PREPOSITION}|within|prior|using|according|who|when|if|unless|every|no|and|or|[a-z]{{4,}}ly)\b"
)
# A state, which a thing has as readily as a person.
_STATE = re.compile(rf"{_ADVERBS}(?:be(?! (?:\w+ly )?(?:responsible|liable))|contain|include|consist|mean)\b", re.I)

_REPORTING = re.compile(
    r"(?P<speaker>.*?) (?:agrees?|acknowledges?|covenants?|warrants?|represents?|understands?|undertakes?|confirms?)"
    r"(?:,? (?:and )?\w+s| further)* that,?(?: |$)(?P<rest>.*)"
)
_SAME_SPEAKER = re.compile(r"^(?:it|they|he|she|I|you)\b|\bit$|^$")
_RUN_IN_HEADING = re.compile(r".*\w (?=(?:The|This|Each|Any|Neither|Both) )|.*[a-z]{3}\. ")
_NEW_CLAUSE = re.compile(r".*, (?:so|but|then) ")
_OPENING = re.compile(
    r"(?:(?:and|but|or|so|then|that(?=,| the )|note that|provided(?:,? however)?(?:,? that)?|however|further(?:more)?"
    r"|also|therefore|thereafter|otherwise),? |\(?\w{1,5}\) |\w\. |[-\d][-\d.]* |[\w-]+(?: \w+)? [-–—](?: |$)"
    rf"|(?:\w+ly|(?:{_PREPOSITION}|\w+ly \w+ing|while|whenever|should|if|pursuant|other than)\b[^,]*), "
    r"|in (?:that|such|this) (?:event|case) )+",
    re.I,
)
_FIRST_VERB = re.compile(
    r"(.{1,120}?) (?:is|are|has|have|does|hereby|further|agrees?|acknowledges?|grants|represents|warrants)\b"
)
_CLOSING = re.compile(
    r"(?:,? (?:also|further|hereby|however|therefore|then|each|both|expressly|specifically|may|will)|['’]ll"
    rf"|, (?:{_PREPOSITION}|through|where|when|if|within|subject)\b.*| at its .*)+$"
)
_PRONOUN_LAST = re.compile(r"(?<!of )\b(?:we|you|(?:each|either|neither) party)$", re.I)


def find_subject(before: str) -> str:
    """Give the subject, from the words between a sentence's opening condition and its modal."""
    subject = before[-500:]
    if reported := _REPORTING.match(subject):  # "The vendor agrees that it shall"
        subject = reported["speaker"] if _SAME_SPEAKER.search(reported["rest"]) else reported["rest"]
    for opening in (_RUN_IN_HEADING, _NEW_CLAUSE, _OPENING):
        subject = subject[found.end() :] if (found := opening.match(subject)) else subject
    if subject.endswith((" and", " but")):  # "The vendor is insured and shall"
        subject = first[1] if (first := _FIRST_VERB.match(subject)) else subject[:-4]
    subject = _CLOSING.sub("", subject.strip(" ,"))
    return last[0] if (last := _PRONOUN_LAST.search(subject)) else subject


def is_passive(action: str) -> bool:
    return bool(_PASSIVE.match(action))


def find_party(subject: str, action: str) -> str | None:
    """Give the subject if it can act, or else the agent of a passive: "be approved by the owner"."""
    if (passive := _PASSIVE.match(action)) and not passive[0].endswith(("required", "obliged", "obligated", "bound")):
        agent = _AGENT_END.split(found[1])[0].strip() if (found := _AGENT.match(action, passive.end())) else ""
        return agent if _can_act(agent, by_name=True) else None
    if not _can_act(subject, by_name=not passive and not _STATE.match(action)):
        return None
    if negative := _NEGATIVE.match(subject):  # The modality has the negation: "No guest may" is "each guest must not".
        rest = subject[negative.end() :]
        return rest.replace(" nor ", " and ") if " nor " in rest else f"each {rest}"
    return subject


def _can_act(phrase: str, *, by_name: bool) -> bool:
    """Whether a noun phrase is headed by a pronoun, a role or a name."""
    if len(phrase) > _LONGEST_PARTY or phrase.count("(") != phrase.count(")") or _CLAUSE.match(phrase):
        return False
    whole = phrase[part.end() :] if (part := _PART.match(phrase)) else phrase
    heads = _COORDINATOR.split(_AFTER_HEAD.split(f" {whole}", maxsplit=1)[0].strip())
    # In "the audit and risk team" the head comes last.
    shared = len(heads[0].split()) <= 2 and _is_actor(heads[-1], by_name=False)
    return shared or _is_actor(heads[0], by_name=by_name)


def _is_actor(head: str, *, by_name: bool) -> bool:
    if not (words := re.findall(r"\w[\w&]*", head)) or words[0].lower() == "nothing":
        return False
    word = words[-1].lower()
    forms = {word, word.removesuffix("s"), re.sub("ies$", "y", word)}
    if word in _PRONOUNS or forms & _ROLES:
        return True
    if forms & _THINGS:
        return False
    if any(map(_ROLE_ENDING.fullmatch, forms)):
        return True
    if words[0].lower() == "this":  # "This NDA" is the document.
        return False
    # A sentence's first word and a defined term have capitals too, so a plural or an abstract noun there is no name.
    common = any(map(_THING_ENDING.fullmatch, forms)) or (word.endswith("s") and words[-1][1:].islower())
    ambiguous = len(words) == 1 or bool(_DETERMINER.match(head)) or head.isupper()
    return by_name and any(map(str.isupper, words[-1])) and not (common and ambiguous)
