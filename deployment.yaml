deployments: []
