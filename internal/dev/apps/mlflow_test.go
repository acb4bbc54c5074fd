//go:build apps

package apps

import "os/exec"

var mlflow = application{
	name:  "mlflow",
	conda: []string{"python=3.12", "mlflow=3.10.1"},
	prepare: func(s *site) {
		s.run("env", "MLFLOW_DISABLE_TELEMETRY=true", "python", "seed.py")
	},
	command: func(s *site) *exec.Cmd {
		cmd := s.command("mlflow", "server", "--backend-store-uri", "sqlite:///mlflow.db", "--host", "127.0.0.1", "--port", s.port, "--workers", "1")
		cmd.Env = append(cmd.Env, "MLFLOW_DISABLE_TELEMETRY=true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false")
		return cmd
	},
	warm: []string{"/health", "/", "/api/2.0/mlflow/experiments/search?max_results=25"},
	jobs: []job{
		{"create", createExperiment, trackingHas("select key, value from experiments join experiment_tags using (experiment_id) where name = 'Pricing' and key not like 'mlflow.%'", "team sales")},
		{"delete", deleteWeakRuns, trackingHas("select name from runs where lifecycle_stage = 'deleted' order by name", "forest-2 forest-4")},
		{"rename", renameBestRun, trackingHas("select name, value from runs join tags using (run_uuid) where key = 'mlflow.note.content'", "champion Best so far.")},
	},
}

func trackingHas(sql, want string) func(*site) error {
	return sqliteHas("python", "mlflow.db", sql, want)
}

func openExperiments(a *agent) {
	a.open("/#/experiments", shows("Demand forecast"))
	a.click(named("button", "Model training"), shows("Model registry"))
}

func openRuns(a *agent) {
	openExperiments(a)
	a.click(named("link", "Churn"), shows("boosted-8"))
}

func createExperiment(a *agent) {
	openExperiments(a)
	create := called("button", "Create")
	a.click(create, shows("Experiment Name"))
	a.fill(named("textbox", "Experiment Name"), "Pricing")
	a.click(create.Within(role("dialog")), shows("Share"))
	a.click(named("link", "Experiments").Within(role("main")), shows("Demand forecast"))
	a.submit(role("textbox"), "Pricing", gone(shows("Demand forecast")), shows("Edit tags"))
	a.click(named("button", "Edit tags"), shows("Save tags"))
	a.fill(role("combobox").Within(role("dialog")), "team", shows(`Add tag "team"`))
	a.press("Enter")
	a.fill(named("textbox", "Value"), "sales")
	save := named("button", "Save tags")
	a.click(called("button", "Add tag"), showsLine(save.Without(attr("disabled")), "[role=dialog] button:enabled").saying("Save tags"))
	a.click(save, gone(shows("Save tags")))
}

func deleteWeakRuns(a *agent) {
	openRuns(a)
	a.submit(role("combobox").Within(role("main")), "metrics.accuracy < 0.75", gone(shows("boosted-8")), shows("forest-2"))
	a.click(named("checkbox", "Select all runs"), shows("Compare"))
	a.click(called("button", "Delete"), shows("Selected 2 experiment runs"))
	a.click(named("button", "Delete selected"), gone(shows("forest-2")), gone(shows("Delete selected")))
}

func renameBestRun(a *agent) {
	openRuns(a)
	a.click(named("link", "boosted-8"), shows("About this run"), shows("0.94"))
	a.click(named("button", "Open header dropdown menu"), shows("Rename"))
	a.click(named("menuitem", "Rename"), shows("New run name"))
	a.fill(named("textbox", "New run name"), "champion")
	save := called("button", "Save")
	a.click(save, showsLine(named("heading", "champion"), "h2").saying("champion"), gone(shows("New run name")))
	a.click(named("button", "Edit description"), shows("Preview"))
	a.fill(role("textbox").Without(text("Search")), "Best so far.")
	a.click(save, gone(shows("Preview")), shows("Best so far."))
}
