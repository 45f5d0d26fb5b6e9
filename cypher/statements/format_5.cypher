// Format 5: trained models.

// name: model_version
CREATE CONSTRAINT clew_model_version IF NOT EXISTS
FOR (m:ClewModel) REQUIRE (m.space, m.version) IS UNIQUE
