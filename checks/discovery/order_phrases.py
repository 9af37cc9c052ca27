"""The turns of phrase that make inline code an order or a mention. In them, `§` stands for other inline code.

`v1:` digests cover what is suggested, so a new way to give an order goes among the loose ones, at the end.
"""

from checks.text.rules import Rules, names

CODE = "§"
DASH = r"(?:[:\uff1a\u2014\u2013\u2192]| -+>?| =>)"
_VERBS = names("""
    run rerun re-run execute use type try call invoke install reinstall build rebuild compile recompile re-compile test
    lint format check verify validate start launch serve generate regenerate update upgrade create add set setup enable
    activate fix apply open connect inspect preview view see list clone fetch download get sync clean remove uninstall
    stop deploy publish release bump confirm ensure make initialize initialise configure bootstrap prepare refresh
    restart debug watch convert do keep typecheck type-check autofix auto-fix log login authenticate commit push tag
    reproduce prefer review record measure find search switch change edit prevent scaffold pin grab benchmark profile
    develop print show rebase pull import export manage verified tested ran
""")
_ADVERBS = r"(?:(?:always|then|first|next|now|also|just|please|or|and|either|\w+ly),? )*"

# Anywhere in the sentence before the code.
ADDRESSES_THE_READER = Rules(
    rf"""
    (?:^\W*|[,:;(\u2014\u2013\u2192] *|- |\b(?:then|and|or) ){_ADVERBS}(?:{"|".join(sorted(_VERBS))})\b
    \byou(?:'ll| will)? (?:can|may|must|should|need|have to|could|might|just)\b|^\W*to \w+
    \b(?:can|must|should|may|to) (?:also )?be \w+|\b(?:is|are) (?:run|built|installed|started|executed)\b
    """,
    any_case=True,
)

# At the end of the words before the code.
_FILLER = r"(?: (?:the|a|either|both|just|it|them|this|e\.g\.,?|something like))*[ :(]*$"
SAYS_RUN = Rules(
    rf"""
    \b(?<!\bof )(?<!\bthe )(?<!\ba )(?<!\beach )(?:(?:re-?)?run|execute|type|invoke|call|enter|issue|try|do){_FILLER}
    \b(?:by|try|start|just|simply) (?:re-?)?(?:running|executing|typing|calling|invoking|doing){_FILLER}
    \b(?<!\bof )(?:the|this|following) command(?: line)?{_FILLER}
    (?:运行|执行|ejecut[ae]r?|exécute[rz]|выполните|запустите)[ :\uff1a]*$
    """,
    any_case=True,
)
SAYS_USE = Rules(
    rf"""
    \b(?<!\bwe )(?:use|prefer|refer to|see|(?:must|should|to|and) pass|checks? pass(?:es)?){_FILLER}
    (?:^\W*|, |\byou can )(?:just|simply|then|first|always|now|finally),? $
    """,
    any_case=True,
)
INSISTS = Rules(r"\b(?:do not|don't|never)\b.* without (?:first )?running $", any_case=True)
GIVES_THE_MEANS = Rules(
    rf"""
    \b(?:with|via|using|through|running|then|i\.e\.|as in)[,:]? *$
    (?<!\()\b(?:e\.g\.|for example)[,:]? *$
    (?<!§ )\( *$|{DASH} *$
    """,
    any_case=True,
)
IS_A_LABEL = Rules(rf"(?:[^.!?]|\.\w){{1,70}}{DASH} *(?:(?:for example|e\.g\.),? )?$")
_THEN = r"(?: (?:you|just|plain|bare|raw|a|the))*(?: (?:run|running|using|use|with|do|call|type))?[ :(]*$"
_OPENS_AN_ASIDE = r"\W*(?:for|in|on|to|with|under|from|you|if|when|after|before)\b"
MENTIONS = Rules(
    rf"""
    \b(?:instead of|rather than|not|no|never|avoid|than|like|unlike|such as|without|same as|replaces?|over){_THEN}
    \b(?:equivalent (?:to|of)|similar to|alias (?:for|of)|when|whenever|after|before|during|if|helps|lets){_THEN}
    \b(?:runs|calls|uses|wraps|executes|invokes|prints|spawns|triggers|performs|does|ran)\b[^,;:.]{{0,30}}$
    \b(?:(?:it|which|that|they) can|will|would) (?:\w+ly |then |also )?(?:run|call|execute|use|invoke)[ :]*$
    \b(?:hooks|jobs|workflows|they)\b[^,;:]{{0,30}}(?<! to)(?<! can)(?<! you) run $
    ^(?!{_OPENS_AN_ASIDE})[^,;:(\u2014\u2013]*(?:§|[a-rt-z]s)(?<!always) use $  # "The stubs use", not "For tests use"
    \bautomatically \w+ $|\buse § with $|§ *(?:->|\u2192) *$
    """,
    any_case=True,
)

# All the words between an order and more code.
_BRACKETED = r" ?\([^()]{0,40}\)"
_JOINS = r"\(?(?:or|and|then|followed by|at least|->)[ ,]*"
CONTINUES = Rules(
    rf"""
    (?:{_BRACKETED}| (?:on|for|in|to)(?: [\w./-]+){{1,2}})?[ ,;/+\u2192]*(?:{_JOINS})+
    (?:{_BRACKETED})?[ ,/+\u2192]*
    """,
    any_case=True,
)

# At the start of the words after the code.
DESCRIBES = Rules(
    rf"\.? *$|;|{DASH}| *[-:\u2014\u2013\u2192(#=,/§]| (?:to|for|before|after|when|if|from|in|or|and|then|once|on)\b",
    any_case=True,
)
EXPLAINS = Rules(
    r"[ ]*(?:will |also )?(?:run|build|start|check|format|lint|install|(?:re)?generate|compile|execute|serve)s?\b",
    any_case=True,
)
IS_THE_SUBJECT = Rules(
    r"[ ](?:\w+ly |now |also )?(?:\w+(?:ates|izes)|is|was|has|does|(?:run|print|show|use|build|install)s)\b"
)
REQUIRES = Rules(
    r"""
    (?:,? (?:and )?§)* (?:must|should|needs? to|ha(?:s|ve) to) (?:all |still )?(?:pass|succeed|be (?:run|green|clean))
    (?:,? (?:and )?§)* (?:all )?pass(?:es|ing)?\b
    """,
    any_case=True,
)
REFUSES = Rules(
    r"""
    [ ](?:\([^()]*\) )?(?:is|are) (?:not (?:allowed|supported|needed)|forbidden|banned|deprecated)
    [ ]in(?:side)? (?:an?|the) (?:REPL|chat|debugger|editor)\b
    [ ](?:class |instance )?(?:method|function|directive|macro|keyword|statement)\b
    (?:, §)+,? etc\b
    [ ](?:fails|won't|will not|does not|doesn't)\b
    [ ]?[-:\u2014\u2013(] ?(?:never|do not|don't) (?:run|use)(?: (?:this|it))?\W*$
    """,
    any_case=True,
)

# In a heading, or in what introduces a list or a table.
ABOUT_COMMANDS = Rules(
    r"""
    \b(?:commands?|run|running|scripts?|targets?|tasks?|checks?|workflow|usage|steps|quick ?start|set ?up)\b
    \b(?:build|test|lint|install|develop|contribut)
    """,
    any_case=True,
)
ABOUT_TASKS = Rules(r"\b(?:commands?|run|build|tests?|lint)\b", any_case=True)
ABOUT_TOOLS = Rules(
    r"\b(?:framework|tool|stack|depend|requir|prereq|manager|system|structure|layout|files|runner)", any_case=True
)
ABOUT_THE_PAST = Rules(r"\W*(?:change ?log|changes|release (?:notes|history)|(?:version )?history)\W*", any_case=True)
ABOUT_SETTINGS = Rules("default|value|type|example|option|flag", any_case=True)
NARRATES = Rules(r"\b(?:runs|performs|executes|does|will (?:run|do|perform|execute))\b[^,.;]*:$", any_case=True)

# Loose orders: journeys take them, and the declared rule only lists them.
ADVISES = Rules(
    r"""
    \byou (?:may |might |will )?need $
    ^\W*(?:unit )?(?:tested|linted|formatted) with $
    \byou(?:'ll| will)? want\b.*\b(?:with|via|using|running) $
    """,
    any_case=True,
)
NAMES_THE_MEANS = Rules(r"\b(?:with|using) the $", any_case=True)
OPENS_AN_ORDER = Rules(r"\W*(?:(?:\w+ly, )?use |with |running )?", any_case=True)  # All the words before it.
SAYS_WHAT_FOR = Rules(
    r"[ ](?:by default runs|to run|will (?:run|install)|you can run) (?:\w+ ){0,3}(?:tests?|dependencies)\b"
    r"| to (?:\w+/)?test\b"
)
SHOULD_WORK = Rules(r"[ ](?:should (?:now )?(?:yield|report|complete|finish|run without)|succeeds?)\b", any_case=True)
