# The two metrics reach the autoscaler through prometheus-adapter. See docs/deploy.md.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: axwright
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: axwright }
  minReplicas: 2
  maxReplicas: 16
  metrics:
    - type: Pods
      pods:
        metric: { name: mcp_queue_length }
        target: { type: AverageValue, averageValue: "1" }
    # An empty queue alone would remove replicas that are full of sessions.
    - type: Pods
      pods:
        metric: { name: mcp_sessions_active }
        target: { type: AverageValue, averageValue: "15" }
  behavior:
    # A replica's sessions end with it, so shrink late and slowly.
    scaleDown:
      stabilizationWindowSeconds: 1800
      policies:
        - { type: Pods, value: 1, periodSeconds: 600 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: axwright
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app: axwright }
