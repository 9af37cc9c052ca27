"""Java, and the other languages of its virtual machine."""

import re

from checks.tools.ecosystem import Does, Ecosystem, InstallRecord, Says, pinned
from checks.tools.standings import CHECKING, resolves, safe

_BUILDERS = "mvn mvnw gradle gradlew sbt ant lein mill"
_SKIPS_TESTS = r"(?=.*(?:-DskipTests|maven\.test\.skip|-x test))"

COMMANDS = (
    pinned(
        "serve",
        "./gradlew bootRun",
        "mvn mvnw gradle gradlew",
        r"... \S*(?:spring-boot:run|bootRun|quarkus:?[dD]ev|jetty:run|liberty:dev|--continuous)",
    ),
    pinned("watch", "sbt ~compile", "sbt", r"... ~\S+"),
    Does("build", "mvn package -DskipTests", _BUILDERS, f"{_SKIPS_TESTS}.*"),
    pinned("format", "./gradlew spotlessApply", _BUILDERS, "... spotlessApply"),
    pinned("test", "mvn test", _BUILDERS, r"... \S*[Tt]est\w*"),
    pinned("build", "./mvnw verify", _BUILDERS, "... verify|package|install|build|check", also="test"),
    pinned("lint", "./gradlew ktlintCheck", _BUILDERS, r"... \S*(?:[Cc]heck|[Ll]int)\w*|spotless\w+"),
    pinned("build", "./gradlew assemble", _BUILDERS, r"... compile|assemble|\S*[Bb]uild\w*"),
    Does("build", "./gradlew shadowJar", _BUILDERS, r"... \S*[jJ]ar|\S*installDist|publishToMavenLocal"),
    Does("build", "javac Main.java", "javac kotlinc scalac"),
    Does("build", "mvn", "mvn mvnw", "$", also="test"),
    Does("install", "mvn dependency:resolve", _BUILDERS, r"... dependency:\S+|dependencies|deps"),
    Does("format", "mvn spotless:apply", _BUILDERS, r"... \S+:(?:apply|format)|\S*[Ff]ormat"),
    Does("docs", "mvn javadoc:javadoc", _BUILDERS, r"... \S*javadoc\S*|site|dokka\w*"),
    Does("publish", "mvn deploy", _BUILDERS, r"... deploy|publish\w*|release\S*"),
    Does("scaffold", "mvn archetype:generate", _BUILDERS, r"... archetype:\S+|init"),
    Does("run", "./gradlew run", _BUILDERS, r"... \S*run|exec:\w+"),
    Does("clean", "mvn clean", _BUILDERS, "clean$"),
    Does("run", "java -jar widget.jar", "java"),
)

STANDINGS = (
    safe("javac Main.java", "javac"),
    safe("./gradlew test", "gradle gradlew mvn mvnw sbt", f"(?:(?:assemble|package|{CHECKING}) ?)+$"),
    resolves("mvn test", "mvn mvnw gradle gradlew sbt lein"),
)

ERRORS = (
    Says(
        "unreachable", "UnknownHostException|Could not transfer artifact", "java.net.UnknownHostException: example.com"
    ),
    Says(
        "unreachable",
        r"Cannot access \S+ \(.*\) in offline mode",
        "Cannot access central (https://example.com) in offline mode",
    ),
    Says(
        "unreachable",
        "Unable to tunnel through proxy|Could not (?:GET|HEAD) 'http",
        "> Could not GET 'https://example.com/a.pom'.",
    ),
    Says(
        "wrong-version",
        r"release version \d+ not supported|invalid (?:target|source) release",
        "error: invalid target release: 25",
        "JDK",
    ),
    Says(
        "wrong-version",
        "UnsupportedClassVersionError|Unsupported class file major",
        "Unsupported class file major version 69",
        "JDK",
    ),
    Says(
        "wrong-version", "JAVA_HOME.* not (?:set|defined)|No compiler is provided", "ERROR: JAVA_HOME is not set", "JDK"
    ),
    Says(
        "wrong-version",
        "No matching toolchains|Cannot find a Java installation|RequireJavaVersion",
        "No matching toolchains found",
        "JDK",
    ),
    Says(
        "missing-name",
        r"Could not find the selected project in the reactor: (\S+)",
        "Could not find the selected project in the reactor: x",
        "package",
    ),
    Says(
        "missing-name",
        r"""Unknown lifecycle phase "([^"]+)"|Could not find goal '([^']+)'""",
        '[ERROR] Unknown lifecycle phase "tests".',
        "task",
    ),
    Says("wrong-version", "^Unrecognized (?:VM )?option", "Unrecognized option: --add-exports", "JDK"),
    Says("unlisted", r"Could not find artifact \S+(?<!-SNAPSHOT) in ", "Could not find artifact a:b:jar:1 in central"),
    Says("missing-manifest", "there is no POM in this", "but there is no POM in this directory", "pom.xml"),
    Says(
        "compile-error",
        r"^\[ERROR\] \S+\.(?:java|kt):\[?\d+|^e: \S+\.kts?\b",
        "[ERROR] /work/widget/App.java:[3,9] cannot find symbol",
    ),
    Says("too-slow", r"TestTimedOutException|timed out after \d+ \w*seconds", "TestTimedOutException: test timed out"),
)


def _on_the_class_path(text: str) -> list[tuple[str, str]]:
    """Maven keeps each jar in NAME/VERSION/."""
    return re.findall(r"/([\w.-]{1,99})/(\d[\w.+-]{0,99})/\1-\2[\w-]{0,99}\.jar", text)


# Maven's repository outlasts a run, so only the class path of its tests says what this one used.
_CLASS_PATHS = "target/surefire-reports/TEST-*.xml */target/surefire-reports/TEST-*.xml"
INSTALLED = (InstallRecord(_CLASS_PATHS, _on_the_class_path),)

JAVA = Ecosystem(
    "java",
    COMMANDS,
    STANDINGS,
    ERRORS,
    INSTALLED,
    bundled="java javac jar javadoc jshell",
    managers=_BUILDERS,
    narrowing=r"-D(?:it\.)?test=\S+|--tests(?:=\S*)?|testOnly",
    on_debian="ant gradle java=default-jdk javac=default-jdk mvn=maven",
    well_known="ant bb clj clojure gradle gradlew jar java javac jbang kotlinc lein mill mvn mvnw sbt scala scala-cli",
)
