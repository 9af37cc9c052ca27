"""Ruby."""

import re

from checks.tools.ecosystem import Does, Ecosystem, InstallRecord, Says, pinned
from checks.tools.standings import FETCHING, changes, installs, safe
from checks.tools.task_names import BY_ITS_NAME, ONLY_OPTIONS, USUAL_TASK

COMMANDS = (
    pinned("install", "bundle install", "bundle", r"(?:install|check)(?: [-.].*)?$|(?:-\S+ ?)*$"),
    Does("install-self", "gem install widget-1.0.gem", "gem", r"install (?:.* )?\S+\.gem"),
    Does("install-published", "gem install widget", "gem bundle", "install|add"),
    Does("configure", "bundle config set path vendor", "bundle", "config|update"),
    pinned("test", "rspec", "rspec"),
    pinned("test", "rails test", "rails", "test|spec"),
    Does("test", "cucumber", "cucumber"),
    pinned("lint", "rubocop", "rubocop standardrb"),
    Does("build", "gem build widget.gemspec", "gem jekyll", "build"),
    Does("migrate", "rails db:migrate", "rails rake", r"db:\S+"),
    Does("docs", "yard", "yard rdoc"),
    pinned("serve", "rails s", "rails", "s|server"),
    pinned("serve", "puma", "puma unicorn rackup"),
    pinned("watch", "sidekiq", "sidekiq guard"),
    Does("publish", "gem push widget.gem", "gem", "push|yank"),
    pinned(BY_ITS_NAME, "rake spec", "rake", f"{USUAL_TASK}|{ONLY_OPTIONS}"),
)

STANDINGS = (
    safe("rspec", "rspec rubocop"),
    changes("rubocop -a", "rubocop", argument="-[aA]"),
    installs("gem install widget", "bundle gem", FETCHING),
    installs("bundle", "bundle", "$"),
)

ERRORS = (
    Says("missing-name", "Don't know how to build task '([^']+)'", "Don't know how to build task 'spec'", "task"),
    Says(
        "wrong-version",
        "Your Ruby version is|requires [Rr]uby version",
        "Your Ruby version is 3.1.2, but your Gemfile",
        "Ruby",
    ),
    Says(
        "not-installed",
        "Bundler::GemNotFound|Run `bundle install`|missing gem exec",
        "Run `bundle install` to install missing gems.",
        "ruby",
    ),
    Says("stale-lock", "because frozen mode is set", "but the lockfile can't be updated because frozen mode is set"),
)


INSTALLED = (InstallRecord("Gemfile.lock", lambda text: re.findall(r"(?m)^    (\S+) \((\S+)\)", text)),)

RUBY = Ecosystem(
    "ruby",
    COMMANDS,
    STANDINGS,
    ERRORS,
    INSTALLED,
    bundled="ruby gem bundle bundler rake irb",
    interpreters="ruby",
    endings="rb",
    managers="gem bundle",
    default_files={"rake": "Rakefile"},
    task_runners="rake",
    run_with={"bundle": "bundle exec"},
    valued="-v --version --source --group",
    narrowing=r"\S+_(?:spec|test)\.rb(?::\d+)?|--example",
    global_options={"gem": "--config-file -C"},
    on_debian="bundle=ruby-bundler gem=ruby rake ruby",
    well_known="bundle fastlane gem irb jekyll rails rake rspec rubocop ruby",
)
