#!/bin/sh
# Claude Code puts a plugin's bin folder on PATH, where the skill's commands find this.
exec npx --yes axwright@{{.Version}} "$@"
