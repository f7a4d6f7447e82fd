# What `nerpipe serve` deploys, in the format of a prefect.yaml. See docs/schedules.md.

pull: []  # The code is installed, so runs fetch nothing.

definitions:
  cpu: &cpu
    name: nerpipe-cpu
  one_at_a_time: &one_at_a_time
    limit: 1
    collision_strategy: ENQUEUE

deployments:
  - name: news
    entrypoint: nerpipe.flows.corpora.extract
    description: Refresh the corpus `news` every night.
    parameters:
      corpus: news
    schedules:
      - cron: "0 2 * * *"
        timezone: UTC
    concurrency_limit: *one_at_a_time
    work_pool: *cpu

  - name: wikipedia
    entrypoint: nerpipe.flows.corpora.extract
    description: Refresh the corpus `wikipedia` every Sunday.
    parameters:
      corpus: wikipedia
    schedules:
      - cron: "0 3 * * 0"
        timezone: UTC
    concurrency_limit: *one_at_a_time
    work_pool: *cpu

  - name: default
    entrypoint: nerpipe.flows.corpora.ingest
    work_pool: *cpu

  - name: default
    entrypoint: nerpipe.flows.examples.titles
    work_pool: *cpu

  - name: default
    entrypoint: nerpipe.flows.examples.label
    work_pool: *cpu

  - name: default
    entrypoint: nerpipe.flows.examples.augment
    work_pool: *cpu

  - name: default
    entrypoint: nerpipe.flows.models.train
    work_pool: *cpu

  - name: default
    entrypoint: nerpipe.flows.models.distil
    concurrency_limit: *one_at_a_time
    work_pool: *cpu

  # `train` starts this one, or a copy named `gpu` where there is a work pool of that name.
  - name: cpu
    entrypoint: nerpipe.flows.models.fit
    concurrency_limit: *one_at_a_time
    work_pool: *cpu

  - name: default
    entrypoint: nerpipe.flows.models.evaluate
    work_pool: *cpu

  - name: default
    entrypoint: nerpipe.flows.retrain.retrain
    concurrency_limit: *one_at_a_time
    work_pool: *cpu
