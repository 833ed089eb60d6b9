"""The dashboard's page, with its chart of answers by day."""

from datetime import date

from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from stewardship.campaigns.access import CampaignRequest, for_members
from stewardship.campaigns.models import Campaign
from stewardship.review.dashboard import dashboard
from stewardship.runs.models import Publication
from stewardship.web.charts import HEIGHT, WIDTH, Bar, Chart, Tick


@for_members
def show_dashboard(request: CampaignRequest, campaign: Campaign) -> HttpResponse:
    board = dashboard(Publication.of(campaign))
    return render(request, "review/dashboard.html", {"board": board, "chart": _pace_chart(board.pace)})


def _pace_chart(pace: dict[date, int]) -> Chart:
    slot, unit = WIDTH / len(pace), 10 ** max(len(str(max(pace.values()))) - 2, 0)
    step = (max(pace.values()) // (4 * unit) + 1) * unit
    bars, across = [], []
    for at, (day, count) in enumerate(pace.items()):
        height, name = round(HEIGHT * count / (4 * step), 1), date_format(day, "j M")
        left, width = round((at + 0.15) * slot, 1), round(0.7 * slot, 1)
        title = _("%(count)s on %(day)s") % {"count": intcomma(count), "day": name}
        bars.append(Bar(left, round(HEIGHT - height, 1), width, height, "merge", title))
        across += [Tick(round((at + 0.5) * slot, 1), name)] * (at % 2)
    return Chart(across, [Tick(HEIGHT * (1 - n / 4), f"{n * step:,}") for n in range(5)], [], bars=bars)
