# Prometheus alert rules. They expect the scrape job to be named "axwright".
groups:
  - name: axwright
    rules:
      - alert: AxwrightDown
        expr: absent(up{job="axwright"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica answers. Check the pods and the scrape token.

      - alert: AxwrightReplicaDown
        expr: up{job="axwright"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer. Read its log."

      # These tools take as long as their caller asks them to.
      - alert: AxwrightSlow
        expr: |
          histogram_quantile(0.95, sum by (le) (rate(
            mcp_action_duration_seconds_bucket{job="axwright", status="ok", action!~".*(wait_for|batch|run_).*"}[5m]
          ))) > 5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One successful call in twenty takes over 5 s. Check the processor, then the sites.

      - alert: AxwrightRateLimited
        expr: |
          sum(rate(mcp_server_http_requests_total{job="axwright", code="429"}[5m]))
            / sum(rate(mcp_server_http_requests_total{job="axwright"}[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of requests get 429. Find the caller in the log, or raise --rate-limit.

      - alert: AxwrightQueueing
        expr: mcp_queue_length{job="axwright"} > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Callers wait for a session on {{ $labels.instance }}. Add replicas, or raise --max-sessions."

      - alert: AxwrightBrowsersCrashing
        expr: increase(mcp_browser_crashes_total{job="axwright"}[15m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "Browsers keep crashing on {{ $labels.instance }}. Check its memory limit and the room in /tmp."

      # Without TLS the expiry is absent or 0.
      - alert: AxwrightCertificateExpiring
        expr: (mcp_tls_certificate_expiry_timestamp_seconds{job="axwright"} > 0) - time() < 14 * 86400
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "The certificate of {{ $labels.instance }} has under 14 days left. Replace its files; no restart is needed."
