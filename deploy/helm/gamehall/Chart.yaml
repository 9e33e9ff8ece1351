apiVersion: v2
name: gamehall
description: A game server for bot competitions. See docs/operating/kubernetes.md.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
