apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - disruption-budget.yaml
  - service.yaml
images:
  # Set newName to where you pushed the image.
  - {name: gridwend, newName: gridwend, newTag: 0.2.0}
