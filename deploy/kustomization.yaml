# kubectl apply -k deploy, once the Secret "axwright" exists. See docs/deploy.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - kubernetes/deployment.yaml
  - kubernetes/router.yaml
  - kubernetes/services.yaml
  - kubernetes/scaling.yaml
  - kubernetes/network.yaml

configMapGenerator:
  - name: axwright-router
    files: [haproxy.cfg]

labels:
  - pairs: { app.kubernetes.io/name: axwright }

images:
  # No image is published: build the Dockerfile, and name your registry here.
  - name: axwright
    newTag: 0.1.0
