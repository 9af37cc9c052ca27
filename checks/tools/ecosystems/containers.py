"""Containers, clusters and hosted services."""

from checks.tools.ecosystem import Does, Ecosystem, Says
from checks.tools.standings import FETCHING, installs

CONTAINER_ENGINES = "docker docker-compose podman"

COMMANDS = (
    Does("publish", "docker push widget", "docker podman helm", "push"),
    Does("container", "docker compose up", "docker podman docker-compose podman-compose buildah nerdctl vagrant act"),
    Does("container", "kind create cluster", "kind minikube k3d skaffold tilt earthly dagger devcontainer"),
    Does("account", "kubectl apply -f app.yaml", "kubectl helm oc eksctl argocd terraform tofu pulumi"),
    Does("account", "aws s3 ls", "aws az gcloud gsutil cdk sam serverless heroku fly flyctl doctl"),
    Does("account", "vercel deploy", "vercel netlify wrangler firebase", "deploy|publish|link|$"),
)

STANDINGS = (
    installs("docker pull demo", "docker podman docker-compose", "(?:compose |buildx )?(?:build|pull|run|up)"),
    installs("helm list", "helm"),
    installs("terraform init", "terraform", FETCHING),
)

ERRORS = (
    Says(
        "needs-docker",
        r"(?i)connect to the Docker daemon|docker\.sock",
        "Cannot connect to the Docker daemon at unix:///x",
    ),
)

CONTAINERS = Ecosystem(
    "containers",
    COMMANDS,
    STANDINGS,
    ERRORS,
    global_options={
        "docker": "-H --host -c --context --config -l --log-level -f --file -p --project-name --profile --env-file",
        "docker-compose": "-f --file -p --project-name --profile --env-file",
    },
    how_to_get={CONTAINER_ENGINES: "a container engine, though the sandbox keeps its socket out of reach"},
    well_known="act ansible ansible-galaxy ansible-playbook argocd aws az buildah cdk dagger docker docker-compose "
    "doctl earthly eksctl flux fly flyctl gcloud gsutil helm heroku istioctl k3d kind ko kubeadm "
    "kubebuilder kubectl kustomize minikube molecule nerdctl oc operator-sdk packer podman podman-compose "
    "pulumi sam serverless skaffold terraform terragrunt tilt tofu vagrant",
)
