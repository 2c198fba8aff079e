"""The workflow's two sentinel states: assess a proposal, and conclude once the documents have been checked."""

from typing import Any

from clausegate.adapters.messaging import signal
from clausegate.app.proposals.comparing import compare_with_earlier
from clausegate.app.proposals.composing import made_by
from clausegate.app.proposals.files import adopt_file
from clausegate.app.proposals.monitoring import terms_for
from clausegate.app.proposals.siblings import reject
from clausegate.app.storage.clause_rows import load_clauses
from clausegate.app.storage.locking import retried
from clausegate.app.storage.transactions import commit, drop
from clausegate.app.telemetry import count, logger
from clausegate.app.wiring import Services
from clausegate.core.answers import Question
from clausegate.core.assessments import Frame, IdeaAssessment, TrustAssessmentSignal
from clausegate.core.errors import NotFoundError
from clausegate.core.jobs import Job
from clausegate.core.names import stable_id
from clausegate.core.proposals import Proposal
from clausegate.core.responses import Response
from clausegate.sentinel import trust
from clausegate.sentinel.scoring import BudgetedChat, score_proposal


def run_sentinel(services: Services, event: dict[str, Any]) -> dict[str, Any]:
    job = Job.model_validate(event)
    if job.kind == "proposal_file":
        job = adopt_file(services, job)
    if job.kind == "proposal":
        job = conclude(services, job) if job.done else assess(services, job)
    return job.model_dump(exclude_none=True)


def assess(services: Services, job: Job) -> Job:
    """Score a proposal. Unless that rejects it, the controller comes next."""
    proposal = services.records.get(Proposal, job.collection, job.id)
    if proposal is None or proposal.status != "running":
        return job.decided("reject") if proposal and proposal.decision == "reject" else drop(services, job)
    assessment = proposal.assessment or _score(services, proposal)
    detail = TrustAssessmentSignal(collection=job.collection, target_idea_id=job.id, assessment=assessment)
    signal(services.aws, services.settings.event_bus, detail)
    return conclude(services, job) if trust.decide(assessment)[0] == "reject" else job


@retried
def conclude(services: Services, job: Job) -> Job:
    proposal = services.records.get(Proposal, job.collection, job.id)
    if proposal is None or proposal.assessment is None:
        raise NotFoundError(f"The collection {job.collection!r} has no assessed proposal {job.id}.")
    if proposal.decision is None:
        response = services.records.get(Response, job.collection, job.id)
        clauses = load_clauses(services.records, response) if response else []
        conflicts = sum(clause.relation == "conflicts" for clause in clauses)
        proposal.decision, proposal.reasons = trust.decide(proposal.assessment, conflicts=conflicts)
        rows = reject(services, proposal) if proposal.decision == "reject" else []
        if proposal.decision == "accept":
            proposal.status = "accepted"
        commit(services, proposal, *rows, ends=None if proposal.decision == "human_review" else job)
        logger.info("Sentinel decided", decision=proposal.decision, reasons=proposal.reasons)
        count(
            {"accept": "ProposalsAccepted", "human_review": "ProposalsHeld", "reject": "ProposalsRejected"}[
                proposal.decision
            ]
        )
    return job.decided(proposal.decision)


def _score(services: Services, proposal: Proposal) -> IdeaAssessment:
    config, prompt = services.sentinel_config, services.judge_prompt
    terms = terms_for(services, proposal.collection, proposal.stage)
    parent = services.records.get(Proposal, proposal.collection, proposal.parent) if proposal.parent else None
    comparison = compare_with_earlier(services, proposal, parent)
    proposal.frame = Frame(
        id=stable_id("frame", proposal.id),
        spent=proposal.frame.spent if proposal.frame else 0,
        model=services.settings.llm_model,
        temperature=config.temperature,
        prompt=prompt.fingerprint,
    )
    chat = BudgetedChat(services.chat, proposal, save=services.records.save) if services.chat else None
    assessment = score_proposal(
        proposal,
        parent=parent,
        comparison=comparison,
        terms=terms,
        chat=chat,
        prompt=prompt,
        config=config,
        fingerprints=made_by(config, services.model_fingerprints),
    )
    question = Question(id=proposal.id, text=proposal.text)
    response = Response(collection=proposal.collection, id=proposal.id, kind="proposal", question=question)
    services.records.save(proposal, *([] if trust.decide(assessment)[0] == "reject" else [response]))
    count("DefaultedAssessments", int(assessment.metadata.used_defaults))
    return assessment
