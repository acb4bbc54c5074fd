apiVersion: apps/v1
kind: Deployment
metadata:
  name: axwright
spec:
  # The autoscaler owns the number of replicas.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app: axwright }
  template:
    metadata:
      labels: { app: axwright }
    spec:
      automountServiceAccountToken: false
      # Service links would set AXWRIGHT_PORT to tcp://…
      enableServiceLinks: false
      # Longer than AXWRIGHT_SHUTDOWN_TIMEOUT, so that running calls finish.
      terminationGracePeriodSeconds: 70
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: axwright }
      containers:
        - name: axwright
          image: axwright
          env:
            - name: AXWRIGHT_REPLICA
              valueFrom:
                fieldRef: { fieldPath: metadata.name }
            - { name: AXWRIGHT_AUTH_TOKEN_FILE, value: /etc/axwright/tokens }
            # Every call needs a token, so the Host check adds nothing.
            - { name: AXWRIGHT_ALLOWED_HOSTS, value: "*" }
            - { name: AXWRIGHT_MAX_SESSIONS, value: "20" }
            # The browsers fit the memory limit, and the downloads fit /tmp.
            - { name: AXWRIGHT_MAX_BROWSERS, value: "2" }
            - { name: AXWRIGHT_BROWSER_MAX_MEMORY, value: "1024" }
            - { name: AXWRIGHT_SESSION_MAX_DOWNLOADS, value: "150" }
            - { name: AXWRIGHT_SHUTDOWN_TIMEOUT, value: 60s }
            - { name: AXWRIGHT_LOG_LEVEL, value: info }
          ports:
            - { name: http, containerPort: 8931 }
          startupProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /health, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          # Not /health: a full queue is no reason to end every session.
          livenessProbe:
            httpGet: { path: /livez, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: "1", memory: 2Gi, ephemeral-storage: 1Gi }
            limits: { cpu: "4", memory: 4Gi, ephemeral-storage: 5Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: tokens, mountPath: /etc/axwright, readOnly: true }
      volumes:
        - name: tmp
          emptyDir: { sizeLimit: 4Gi }
        - name: tokens
          secret: { secretName: axwright }
