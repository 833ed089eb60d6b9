from django.urls import path

from stewardship.rules.views import flags, previews, steps, versions

urlpatterns = [
    path("", steps.edit_rules, name="rules"),
    path("summary/", steps.summary, name="rules-summary"),
    path("save/", steps.save_rules, name="rules-save"),
    path("discard/", steps.discard_rules, name="rules-discard"),
    path("suggested-pass/<int:number>/", steps.add_suggested_pass, name="add-suggested-pass"),
    path("yaml/", versions.edit_yaml, name="rules-yaml"),
    path("rules.yaml", versions.download_draft, name="rules-download"),
    path("versions/", versions.versions, name="rules-versions"),
    path("versions/<int:number>.yaml", versions.download_version, name="version-download"),
    path("versions/<int:number>/restore/", versions.restore_version, name="version-restore"),
    path("flags/", flags.decide_flags, name="decide-flags"),
    path("answers/<slug:question>/", previews.preview, name="rules-answer"),
    path("<slug:step>/", steps.edit_rules, name="rules-step"),
]
