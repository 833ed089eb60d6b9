"""The operations on flags of which the rules do not say the safe way."""

from typing import Literal

from ninja import Router, Status
from pydantic import BaseModel, Field

from stewardship.accounts.access import Request
from stewardship.api.access import allowed
from stewardship.api.campaigns import RuleSet
from stewardship.api.schemas import Sent, Text
from stewardship.campaigns.models import Role
from stewardship.rules.flag_questions import answer_flag_question, flag_questions

router = Router(tags=["Campaigns and rule sets"])


class FlagQuestion(BaseModel):
    column: str
    entities: int = Field(description="How many have records that disagree on it.")
    example: str = Field(description="The id of one of them.")


class FlagAnswer(Sent):
    column: Text
    answer: Literal["any", "all", "survivor", "blocks"] = Field(
        description="Whether one yes is enough, one no is, the survivor decides, or a record with a yes is out of use."
    )


@router.get("/campaigns/{int:campaign_id}/flag-questions", response=list[FlagQuestion])
def list_flag_questions(request: Request, campaign_id: int) -> object:
    """The flags whose golden values are the survivors' until an owner says which holds."""
    questions = flag_questions(allowed(request, campaign_id, Role.OWNER).campaign)
    return [FlagQuestion(**vars(question)) for question in questions]


@router.post("/campaigns/{int:campaign_id}/flag-questions", response={201: RuleSet})
def decide_flag(request: Request, campaign_id: int, sent: FlagAnswer) -> object:
    """Save an answer as a version of the rules. The answer to the last question starts a run."""
    campaign = allowed(request, campaign_id, Role.OWNER).campaign
    return Status(201, RuleSet.of(answer_flag_question(campaign, sent.column, sent.answer, request.user)))
