// Format 5: trained models, and the taught examples that they learn from.

// name: model_version
CREATE CONSTRAINT clew_model_version IF NOT EXISTS
FOR (m:ClewModel) REQUIRE (m.space, m.version) IS UNIQUE

// name: example_id
CREATE CONSTRAINT clew_example_id IF NOT EXISTS
FOR (x:ClewExample) REQUIRE (x.space, x.id) IS UNIQUE
