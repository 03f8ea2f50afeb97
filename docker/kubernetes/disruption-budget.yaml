apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gridwend
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: gridwend}
