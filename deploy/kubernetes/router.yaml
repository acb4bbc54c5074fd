apiVersion: apps/v1
kind: Deployment
metadata:
  name: axwright-router
spec:
  # One, because it keeps the table of sessions in memory.
  replicas: 1
  selector:
    matchLabels: { app: axwright-router }
  template:
    metadata:
      labels: { app: axwright-router }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 99
        runAsGroup: 99
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: haproxy
          image: haproxy:3.2
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef: { fieldPath: metadata.namespace }
            # HAProxy does not use the search domains.
            - name: REPLICAS
              value: axwright-replicas.$(NAMESPACE).svc.cluster.local:8931
          ports:
            - { name: http, containerPort: 8931 }
          # It starts to serve once it reaches a replica, and stays while all are busy.
          startupProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /routerz, port: http }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { cpu: "1", memory: 1536Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: config, mountPath: /usr/local/etc/haproxy, readOnly: true }
      volumes:
        - name: config
          configMap: { name: axwright-router }
