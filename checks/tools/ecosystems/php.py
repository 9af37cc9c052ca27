"""PHP."""

import json

from checks.tools.ecosystem import Does, Ecosystem, InstallRecord, Says, pinned
from checks.tools.standings import FETCHING, installs, safe
from checks.tools.task_names import BY_ITS_NAME, USUAL_TASK

COMMANDS = (
    pinned("install", "composer install", "composer", r"install(?: [-.].*)?$"),
    Does("install", "composer update", "composer", "update|i"),
    Does("install-published", "composer require acme/widget", "composer pecl", "(?:global )?require|install"),
    pinned("test", "phpunit", "phpunit pest"),
    Does("test", "php artisan test", "php", r"artisan test|\S*(?:phpunit|pest)"),
    pinned("lint", "phpstan analyse", "phpstan psalm phpcs"),
    Does("format", "php-cs-fixer fix", "php-cs-fixer pint phpcbf"),
    Does("migrate", "php artisan migrate", "php", r"artisan (?:migrate\S*|db:seed)"),
    Does("configure", "php artisan key:generate", "php", "artisan key:generate"),
    pinned("serve", "php -S localhost:8000", "php", "... -S|artisan (?:serve|queue:work)"),
    pinned("scaffold", "composer create-project acme/widget", "composer", "create|create-project"),
    pinned(BY_ITS_NAME, "composer test", "composer", USUAL_TASK),
)

STANDINGS = (
    safe("phpunit", "phpunit phpstan"),
    installs("composer install", "composer", FETCHING),
)

ERRORS = (
    Says(
        "wrong-version",
        r"your php version \S+ does not satisfy|requires? ext-\S+ .*missing",
        "your php version (8.1) does not satisfy",
        "PHP",
    ),
    Says(
        "not-installed",
        r"vendor/autoload\.php.*[Ff]ailed to open",
        "require(vendor/autoload.php): Failed to open stream",
        "php",
    ),
    Says("missing-path", r"Could not open input file: (\S+)", "Could not open input file: serve.php"),
    Says("exception", "^PHP (?:Fatal|Parse) error:", "PHP Fatal error:  Uncaught Exception"),
)


def _packages(text: str) -> list[tuple[str, str]]:
    return [(package["name"], package["version"]) for package in json.loads(text)["packages"]]


INSTALLED = (InstallRecord("vendor/composer/installed.json", _packages),)

PHP = Ecosystem(
    "php",
    COMMANDS,
    STANDINGS,
    ERRORS,
    INSTALLED,
    bundled="php",
    interpreters="php",
    endings="php",
    managers="composer pecl",
    task_runners="composer",
    narrowing=r"--filter(?:=\S*)?|\S+Test\.php",
    on_debian="composer php=php-cli",
    well_known="artisan composer drush pecl pest php php-cs-fixer phpcs phpstan phpunit psalm symfony wp",
)
