"""What a doc's headings and sentences say about whom a step is for."""

from checks.journeys.drafts import DraftRow
from checks.journeys.purposes import SETS_UP
from checks.text.rules import Rules

_FOR_OTHERS = Rules(
    r"""
    \b(?:releas(?:e|es|ing)(?! (?:build|mode|binar))|publish\w*|deploy\w*|maintainers?|production|hosting)\b
    \b(?:uninstall\w*|upgrad\w+|migrating|migration guide|legacy|deprecated|backporting|cross.?compil\w+)\b
    \b(?:troubleshoot\w*|faq|known issues|common (?:errors|issues|problems)|failures?|failed|gotchas|reporting)\b
    ^\W*issues?\W*$|\b(?:dependency|installation|build) issues\b|\bbug reports?\b|\bdo not run\b
    \b(?:docker\w*|podman|(?:dev ?)?containers?|kubernetes|helm|vagrant|codespaces?|gitpod|nix|nixos|heroku|one.click)\b
    \b(?:ide|vs ?code|visual studio|intellij|eclipse|pycharm|xcode|completions?|systemd|github actions?)\b
    ^(?!.*(?:linux|unix|wsl)).*\b(?:windows|macos) (?:development|dev|environment|set ?up|notes|users|specific)\b
    """,
    any_case=True,
)
_FOR_ALL_AFTER_ALL = Rules(
    r"""
    \b(?:without|no|non|outside(?: of)?)[ -](?:using |an? |the )?(?:docker|(?:dev ?)?containers?)
    \b(?:latest|stable|published) (?:\w+ )*release\b
    \b(?:build\w*|test\w*|develop\w*|install\w*)(?:,| and| &| or| /)
    (?:,| and| &| or| /) (?:build|test|develop)\w*
    """,
    any_case=True,
)
_FOR_CONTRIBUTORS = Rules(
    r"""
    \b(?:develop(?:ing|ment|ers?)?|dev|contribut\w+|hack(?:ing)?|local(?:ly)?|on your (?:computer|machine))\b
    \b(?:from (?:the )?(?:source|git|master|main)|source (?:code|build|install)|compil(?:e|ing|ation))\b
    ^\W*(?:how to |run(?:ning)? (?:the |all )?)?(?:unit )?(?:build(?:ing|s)?|test(?:s|ing)?|lint(?:ing)?)\b
    """,
    any_case=True,
)
_ONLY_FOR_CONTRIBUTORS = Rules(r"\W*(?:contributing|development|hacking)\W*", any_case=True)
_FOR_USERS = Rules(r"\b(?:usage|using|examples?|tutorial|features|api|options|cli|recipes|guide)\b", any_case=True)
_SIDE_HEADING = Rules(
    r"""
    \b(?:docs?|documentation|documenting|website|translat\w+|i18n|locali[sz]\w+|examples?|demos?|playgrounds?|css)\b
    \b(?:bench\w*|profil\w+|performance|debug\w*|coverage|fuzz\w*|saniti[sz]\w+|miri|valgrind|loom|snapshots?)\b
    \b(?:integration|e2e|end.to.end|browser|playwright|acceptance|regression|wasm|webassembly|android|ios|ci|nightly)\b
    \b(?:optional|advanced|tips|packaging|updating|adding|add an?|writing|changelog|changesets?)\b
    \bnew\b(?! (?:\w+ )?(?:env|contrib|develop|machine))
    \b(?:regenerat\w+|generating|rarely|not (?:preferred|recommended))\b
    """,
    any_case=True,
)
_ONLY_IF_IT_FAILS = Rules(
    r"""
    \bif (?:you (?:see|get|encounter|hit|run into|have (?:any )?(?:problems|trouble|issues))|(?:\w+ ){1,4}fails?)\b
    \bif you(?:\Wre| are) unable\b|\bif (?:you do|so|(?:that|this) happens), try\b
    \bif (?:present|available|it exists|applicable)\b
    \bto (?:uninstall|undo|revert|deactivate|remove it|start over)\b
    """,
    any_case=True,
)
_WHY_ONE_CONTRIBUTES = "(?:build|compile|contribute|develop|hack|run the|add a feature|fix a bug|submit|work on|help)"
_ONLY_IF_WANTED = Rules(
    rf"""
    \boptional(?:ly)?\b|\bif (?:needed|necessary|required)\b|\bif you have downloaded\b
    \bif (?:your|the|a|this) (?:pr|pull request|changes?|patch|commit)\b
    \b(?:on|with|against) (?:an)?other\b|\b(?:e2e|end.to.end) tests\b|\bof the website\b
    \b(?:if|when|whenever|after) you(?:'ve| have)? (?:also )?(?:chang|modif|add|updat|edit)
    \b(?:if|when) you (?:also )?(?:want|need|wish|would like)(?! to {_WHY_ONE_CONTRIBUTES})
    \bif you(?:'re| are)? (?:us(?:e|ing)|plan(?:ning)? to use)\b
    \bto (?:build|generate|preview|serve) (?:the )?(?:css|docs|documentation|website|images)\b
    \bto (?:\w+ly )?(?:update|upgrade|regenerate|skip|debug|enable|disable|reset|fix|auto-?fix)\b
    \bfor all platforms\b
    (?<!-)\bonly\b(?! need| require| have to)
    """,
    any_case=True,
)
_A_PART = Rules(r"\b(?:single|specific|individual|particular|subset|just one)\b(?! (?:python )?version)", any_case=True)
_AN_EXAMPLE = Rules(r"\b(?:for example|e\.g)\b", any_case=True)
_ANOTHER_WAY = Rules(
    r"""
    \W*(?:or|alternative(?:ly)?|otherwise|equivalently|as an alternative)\b
    .*\b(?:instead|if you prefer|is (?:the same as|equivalent to))\b
    """,
    any_case=True,
)
_ANOTHER_PLATFORM = Rules(r"\b(?:windows|cygwin|msys2?|mingw|mac ?os|osx|\w*bsd)\b", any_case=True)
_MEASURES = Rules(r"^\W*(?:run(?:ning)? (?:the )?)?benchmark|\b(?:performance|speed)\b", any_case=True)
_BROWSERS = Rules(r"\b(?:chrome|chromium|firefox|selenium)\b", any_case=True)
_CONTAINERS_ARE_UP = Rules(r"\bcontainers? (?:\w+ ){0,2}(?:running|up)\b|\b(?:requires|needs) docker", any_case=True)
_A_SERVER = Rules(r"serv(?:e|ing)|localhost|browser|\bport\b|\b(?:start|run)s? (?:the|your) app", any_case=True)
_A_METHOD = Rules(r"\W*(?:(?:\w+ )?(?:using|with|via|without)|option|method|alternative)\b", any_case=True)


def heading_for_others(row: DraftRow) -> str | None:
    """The heading, if any, that puts it among the steps of maintainers, operators or people in trouble."""
    headings = row.command.context.headings
    return next((one for one in headings if _FOR_OTHERS.occur_in(one) and not _FOR_ALL_AFTER_ALL.occur_in(one)), None)


def is_under_a_contributors_heading(row: DraftRow) -> bool:
    """The outermost heading that says anything decides: "Usage / Testing" is about the user's own tests."""
    if any(map(_ONLY_FOR_CONTRIBUTORS.cover, row.command.context.headings)):
        return True
    for heading in row.command.context.headings:
        if _FOR_CONTRIBUTORS.occur_in(heading):
            return True
        if _FOR_USERS.occur_in(heading):
            return False
    return False


def is_under_a_users_heading(row: DraftRow) -> bool:
    return any(map(_FOR_USERS.occur_in, row.command.context.headings))


def is_a_measurement(row: DraftRow) -> bool:
    return any(map(_MEASURES.occur_in, row.command.context.headings))


def needs_a_browser(row: DraftRow) -> bool:
    return _BROWSERS.occur_in(row.command.context.before)


def counts_on_containers(row: DraftRow) -> bool:
    return _CONTAINERS_ARE_UP.occur_in(row.remark)


def speaks_to_contributors(words: str) -> bool:
    return _FOR_CONTRIBUTORS.occur_in(words)


def is_an_aside(row: DraftRow) -> bool:
    """Whether it is for a side job or a special case, and so is a contributor's step only for want of another."""
    return is_under_a_side_heading(row) or _is_only_offered(row, row.lead) or is_remarked_as_optional(row)


def _is_only_offered(row: DraftRow, words: str) -> bool:
    """Any environment will do, so an example of one is taken."""
    is_an_example = _AN_EXAMPLE.occur_in(words) and not row.is_for("environment", "activate")
    is_a_part = _A_PART.occur_in(words) and not row.purposes & SETS_UP
    return (is_an_example or is_a_part or _ONLY_IF_WANTED.occur_in(words)) and "(recommended)" not in words.lower()


def is_under_a_side_heading(row: DraftRow) -> bool:
    return any(map(is_a_side_job, row.command.context.headings))


def is_a_side_job(words: str) -> bool:
    return _SIDE_HEADING.occur_in(words) and not _FOR_ALL_AFTER_ALL.occur_in(words)


def is_about_another_job(title: str) -> bool:
    return is_a_side_job(title) or _FOR_OTHERS.occur_in(title) or _ANOTHER_PLATFORM.occur_in(title)


def is_remarked_as_optional(row: DraftRow) -> bool:
    if row.comment_beside.lstrip(", (").startswith("or "):  # Those words are about the other way.
        return _is_only_offered(row, row.comment_above)
    return _is_only_offered(row, row.remark)


def is_only_for_trouble(row: DraftRow) -> bool:
    return _ONLY_IF_IT_FAILS.occur_in(row.said)


def offers_another_way(words: str) -> bool:
    return _ANOTHER_WAY.start(words)


def names_a_method(heading: str) -> bool:
    return _A_METHOD.start(heading)


def speaks_of_a_server(row: DraftRow) -> bool:
    return _A_SERVER.occur_in(row.said)
