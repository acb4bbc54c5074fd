"""Fills the tracking database with two experiments."""

from mlflow import MlflowClient

client = MlflowClient("sqlite:///mlflow.db")
kind = {"mlflow.experimentKind": "custom_model_development"}
client.create_experiment("Demand forecast", tags=kind)
churn = client.create_experiment("Churn", tags=kind)
for i, model in enumerate(["forest", "linear", "boosted"]):
    for depth in (2, 4, 8):
        start = 1_700_000_000_000 + 60_000 * (10 * i + depth)
        run = client.create_run(churn, start_time=start, run_name=f"{model}-{depth}").info.run_id
        client.log_param(run, "model", model)
        client.log_param(run, "depth", depth)
        client.log_metric(run, "accuracy", (70 + 8 * i + depth) / 100)
        client.set_terminated(run, end_time=start + 30_000)
