# What clients call.
apiVersion: v1
kind: Service
metadata:
  name: axwright
spec:
  selector: { app: axwright-router }
  ports:
    - { name: http, port: 8931, targetPort: http }
---
# Where the router and Prometheus find the replicas.
apiVersion: v1
kind: Service
metadata:
  name: axwright-replicas
spec:
  clusterIP: None
  # A replica that is too busy to be ready still holds sessions.
  publishNotReadyAddresses: true
  selector: { app: axwright }
  ports:
    - { name: http, port: 8931, targetPort: http }
