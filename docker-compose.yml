# Clew's web page and API, and a Neo4j with its Browser. See docs/server.md.
services:
  clew:
    build: .
    ports:
      - "127.0.0.1:8470:8470"
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD}"
      # Inside its container Clew listens on every address, so it refuses to start with no token.
      CLEW_OPERATOR_TOKEN: "${CLEW_OPERATOR_TOKEN:-}"
      CLEW_TOKENS: "${CLEW_TOKENS:-}"
    volumes:
      - clew-home:/home/clew
    depends_on:
      neo4j:
        condition: service_healthy

  neo4j:
    image: neo4j:5.26.30-community
    ports:
      - "127.0.0.1:7474:7474" # Browser
      - "127.0.0.1:7687:7687" # Bolt
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of 8 characters or more}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://127.0.0.1:7474"]
      interval: 3s
      retries: 40

volumes:
  neo4j-data:
  clew-home:
