apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: axwright
spec:
  podSelector:
    matchLabels: { app: axwright }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector:
            matchLabels: { app: axwright-router }
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: monitoring }
      ports: [{ port: http }]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: kube-system }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    # Pages reach the internet, but no private or link-local address. Add a
    # rule for each application of your own that they should reach.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock:
            cidr: 2000::/3
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: axwright-router
spec:
  podSelector:
    matchLabels: { app: axwright-router }
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: {}
        - namespaceSelector:
            matchLabels: { axwright-client: "true" }
      ports: [{ port: http }]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: kube-system }
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - to:
        - podSelector:
            matchLabels: { app: axwright }
      ports: [{ port: http }]
