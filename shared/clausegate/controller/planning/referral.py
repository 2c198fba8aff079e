"""Recognise a question that a few look-ups cannot settle: one about every document, or about contradictions."""

import re

from clausegate.controller.lookup.parsing import AUXILIARY
from clausegate.core.answers import Referral
from clausegate.language.sentences import split_sentences

_CONTRACT = r"(?:contract|agreement|nda|dpa|msa|sow|sla|baa|eula|lease|order form|addend(?:um|a)|amendment)"
_CONTRACTS = rf"(?:{_CONTRACT}s|addenda|statements of work)"
_ONE = rf"(?:{_CONTRACT}|policy|statement of work)"
_MANY = rf"(?:{_CONTRACTS}|policies)"
# These are as often the subject of a rule as things in the collection, so they count only beside what a text does.
_PAPER = r"(?:document|doc|file|pdf|licen[cs]e|procedure|standard|handbook)"
_PARTY = (
    r"(?:(?:vendor|supplier|customer|client|processor|provider|partner|landlord|distributor)s?|counterpart(?:y|ies))"
)
_NO_MODIFIER = (
    rf"(?:{AUXILIARY}|of|in|on|to|for|by|with|under|from|and|or|that|the|an?|this|we|you|it|its|their"
    r"|prior|previous|earlier|other|future|new)"
)
_WHICH = rf"(?:(?:our|the|these|those|my) )?(?:(?!{_NO_MODIFIER} )[\w'&-]+ ){{0,3}}?"
_NOT_A_COMPOUND = (
    r"\b(?![-']| (?:year|term|period|owner|manager|holder|number|change|violation|exception|staff|worker)s?\b)"
)


def _quantified(one: str, many: str, every: str = "each|every") -> str:
    return rf"(?:(?:{every}) {_WHICH}{one}|(?:all|both|(?:all|any|each|both|none|one|some|most) of) {_WHICH}{many})"


_EVERY = _quantified(_ONE, _MANY) + _NOT_A_COMPOUND
_EVERY_PAPER = _quantified(_PAPER, f"{_PAPER}s") + _NOT_A_COMPOUND
_SAYS = (
    r"(?:(?:don't|do not|doesn't|does not|not|still|also|currently|explicitly) )?"
    r"(?:mention|say|talk|refer|discuss|address|contain|lack|omit|define|specif|prohibit|forbid|silent)"
)
_FIELD = re.compile(
    r"\b(?:governing law|jurisdiction|venue|notice period|liability|caps?|indemn\w+|payment terms"
    r"|\w*-?renew\w*|expir\w+"
    r"|(?:effective|start|end) date|terminat\w+|warranty|exclusiv\w+|clauses?|audit rights?|non-?compete|sla)\b"
)
# What people do to documents. A question about that asks for a rule, which one passage can give.
_HANDLING = (
    r"(?:review|approv|sign|countersign|stor(?:e|ing)|ke(?:ep|pt)|retain|retention|archiv|fil(?:ed|ing)|updat|publish"
    r"|communicat|acknowledg|read|vet|check|track|record|log(?:ged)?\b|regist|submi|sen[dt]|shar(?:ed|ing)|destroy"
    r"|delet|encrypt|maintain|own(?:ed|s)?\b|enforc|distribut|available|accessible|cop(?:y|ies)|train|go"
    r"(?:es)? (?:through|to))"
)
_DUTY = r"(?:must|should|shall|needs?|ha(?:ve|s) to|required|mandatory|supposed to)\b"
_RULE_BEFORE = re.compile(
    rf"\b(?:(?<!^i ){_DUTY}|{_HANDLING}|if\b|happens|appl(?:y|ies)\b|responsible|how (?:often|frequently))"
)
_RULE_AFTER = re.compile(
    rf"(?: (?:with|over|above|under|worth) [\w$€£,.-]+)? (?:{_DUTY}"
    rf"|(?:(?:is|are|be|been|being|gets?|can|may|do|does|we|i|you|staff|employees|\w+ly) )*{_HANDLING}"
    rf"|(?:do|does) [\w ]{{1,30}}? {_DUTY}|(?:can|may) [\w ]{{1,30}}? (?:sign|approve)\b|requires? "
    rf"(?:\w+ ){{0,2}}(?:review|approval|sign))"
)
_ASKS = r"(?:^|[,:;] )(?:please |can you |could you )?"
_SELECT = (
    r"(?:(?:^|[,:;] |\b(?:and|in|under|for|of|me|us|know|out|see) )(?:which|what|how many)"
    r"|\b(?:share|percentage|proportion|number) of)"
)
_LIST = (
    r"(?:list|show|find|give|name|identify|count|compare|summari[sz]e|tabulate|rank|pull|flag)"
    r"(?: me| up)?(?: a \w+ of)?"
)

# Each ends with the documents, so that the words on either side can show it to be a rule.
_RANGES = [
    re.compile(pattern)
    for pattern in (
        rf"{_SELECT} (?:of )?{_WHICH}{_MANY}{_NOT_A_COMPOUND}",
        rf"{_SELECT} {_WHICH}{_ONE}(?= (?:(?:has|gives|is) the (?:\w+est|most|least)|\w+s "
        r"(?:first|last|next|soonest))\b)",
        rf"{_SELECT} (?:of )?{_WHICH}{_PAPER}s(?= (?:that )?{_SAYS})",
        rf"\b(?:which|how many) of (?:our|these|my) {_WHICH}{_PAPER}s\b",
        rf"(?:^|\b{AUXILIARY} |\bgoverns? |\bwhether ){_EVERY}",
        rf"\b(?!have){AUXILIARY} any {_WHICH}(?:{_ONE}|{_MANY}){_NOT_A_COMPOUND}",
        rf"\b(?:{_EVERY_PAPER}|any {_WHICH}{_PAPER}s?)(?= (?:that )?{_SAYS})",
        rf"{_ASKS}{_LIST} (?:{_EVERY}|(?:any )?{_WHICH}{_MANY}{_NOT_A_COMPOUND})",
        rf"\b(?:are there|is there|do we have) (?:any {_WHICH}{_CONTRACT}|{_WHICH}{_CONTRACTS})s?"
        r"(?= (?:that|which|where|without|with (?:an?|no)|\w+ing|governed)\b)",
        rf"^(?!{AUXILIARY} ).*?\b(?:of|in|for|from|with|on|to) {_EVERY}",
        rf"(?<!interest )\b(?:do|are|in|of|from) (?:our|these) {_WHICH}{_CONTRACTS}{_NOT_A_COMPOUND}",
    )
]
# "How much notice must we give under each contract?" has a duty, and still asks it of each.
_ALWAYS_RANGES = re.compile(
    rf"\b(?:under|across) {_EVERY}|\bacross {_WHICH}(?:{_MANY}|documents|portfolio|collection)\b"
    rf"|\bin any of (?:our|the|these) {_WHICH}{_MANY}"
    rf"|^(?:for|in) {_EVERY}[,:]|\b({_ONE}|document) by \1\b|\b(?:per|by) {_CONTRACT}\W*$"
)
# A party stands for its contract only beside a term of contracts: "Which vendors host our data?" asks for one list.
_PARTIES = re.compile(
    rf"^(?!{AUXILIARY} ).*?\b(?:of|for|with|across|does|do|is) (?:each|every|all)(?: of)? {_WHICH}{_PARTY}\b"
    rf"|\b(?:which|how many|{AUXILIARY} (?:any|all)) of (?:our|these) {_WHICH}{_PARTY}\b"
    rf"|^(?:which|how many) {_PARTY}(?<=s) (?:have|has|cap|give|offer)\b|\b(?:per|by) {_PARTY}\W*$"
)
_ONE_DOCUMENT = re.compile(rf"\b(?:this|(?:under|in|does) the) {_WHICH}{_ONE}\b")

_TEXTS = (
    rf"(?:(?:any|all|some|two|any two)(?: of)? |this )?{_WHICH}"
    rf"(?:{_MANY}|{_ONE}|{_PAPER}s?|documentation|collection|rules|clauses|terms)\b"
)
_FAULT = (
    r"(?:contradictions?|inconsistenc(?:y|ies)|conflicts?(?! of)|discrepanc(?:y|ies)|gaps?|holes|mismatch"
    r"(?:es)?|overlaps?"
    r"|(?:conflicting|contradictory|inconsistent) (?:statements|rules|requirements|terms|clauses|provisions|policies))"
)
_FAULTS = rf"(?:\w+ )?{_FAULT}(?:,? (?:or |and )?{_FAULT})*"
_CLASH = r"(?:contradict\w*|conflict(?:s|ing)?(?! of)|clash\w*|disagree\w*|inconsistent|at odds)\b"
_AGREE = r"(?:consistent|agree|aligned|line up|match|compatible|complete|coherent)"
_CONTRADICTIONS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:^|\b(?:any|there(?: an?)?|what|which|(?:what|where) are(?: the)?|have|contain|{_LIST}(?: all)?(?: the)?"
        rf"|(?:check|look|scan|search) for) ){_FAULTS}(?: (?:are there|exist|do we have|do you see))?"
        rf"(?: anywhere)?(?:\W*$| (?:in|between|across|among|within) {_TEXTS}| (?:against|versus) )",
        rf"\b(?:check|scan|review|audit|search) {_TEXTS} for {_FAULTS}",
        rf"(?:^|\bwhere )(?:do|does|is|are|which(?: of)?) (?:{_TEXTS}(?: and {_TEXTS})?|anything(?: in {_TEXTS})?)"
        rf" (?:(?:ever|in|internally) )?(?:{_CLASH}|{_AGREE}(?:\W*$| with (?:each other|one another|itself)))",
        rf"\b(?:any|there) {_TEXTS} (?:that|which) (?:are )?{_CLASH}",
        rf"^(?:is there|does|is) anything (?:[\w']+ ){{0,4}}?{_CLASH}",
        rf"\b(?:what(?: is|'s| are we)?|anything) missing (?:from|in) (?:our|these) {_WHICH}(?:{_MANY}|documents)\b",
        rf"^(?:what|which \w+) (?:do our {_WHICH}(?:{_MANY}|documents) (?:not|fail to) cover|{_MANY} are we missing)",
        r"^(?:run|do|perform) a gap analysis\b",
    )
]
# What a document says is to be done about a conflict is an ordinary question.
_SUPPOSES = re.compile(
    r"\b(?:what if|^if|, if|when|in (?:the )?(?:case|event)|happens|prevails?|precedence|wins|controls\?"
    r"|resolved?|handled?)\b"
)
_LONGEST = 400  # Characters of a sentence that are read, which bounds the patterns' work.


def refer(question: str, *, documents: int) -> Referral | None:
    """Say why a question belongs in a checklist table, given how many documents it is asked of."""
    text = " ".join(question.replace("’", "'").split())
    sentences = [text[start:end][:_LONGEST].lower() for start, end in split_sentences(text)]
    asking = [sentence for sentence in sentences if sentence.endswith("?")] or sentences[-1:]
    if any(map(_seeks_contradictions, asking)):
        return "contradictions"
    return "every_document" if documents > 1 and any(map(_ranges, asking)) else None


def _seeks_contradictions(sentence: str) -> bool:
    return not _SUPPOSES.search(sentence) and any(pattern.search(sentence) for pattern in _CONTRADICTIONS)


def _ranges(sentence: str) -> bool:
    if _ONE_DOCUMENT.search(sentence):
        return False
    if _ALWAYS_RANGES.search(sentence):
        return True
    patterns = [*_RANGES, _PARTIES] if _FIELD.search(sentence) else _RANGES
    return any(
        not (_RULE_BEFORE.search(sentence, 0, _documents_start(match)) or _RULE_AFTER.match(sentence, match.end()))
        for pattern in patterns
        for match in pattern.finditer(sentence)
    )


def _documents_start(match: re.Match[str]) -> int:
    """Where the naming of the documents begins: "signed" in "all signed contracts" is no rule."""
    quantifier = re.search(
        r"\b(?:each|every|all|any|both|our|these|which|how many)\b(?!.*\b(?:each|every|all)\b)", match[0]
    )
    return match.start() + (quantifier.start() if quantifier else 0)
