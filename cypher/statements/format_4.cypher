// Format 4: documents. The indexes of passages' words and vectors are made for each space.

// name: passage_key
CREATE CONSTRAINT clew_passage_key IF NOT EXISTS FOR (p:ClewPassage) REQUIRE p.key IS UNIQUE

// name: passage_theme
CREATE INDEX clew_passage_theme IF NOT EXISTS FOR (p:ClewPassage) ON (p.space, p.theme)

// name: document_key
CREATE CONSTRAINT clew_document_key IF NOT EXISTS FOR (d:ClewDocument) REQUIRE d.key IS UNIQUE

// name: entity_key
CREATE CONSTRAINT clew_entity_key IF NOT EXISTS FOR (e:ClewEntity) REQUIRE e.key IS UNIQUE

// name: theme_id
CREATE INDEX clew_theme_id IF NOT EXISTS FOR (t:ClewTheme) ON (t.space, t.id)

// name: said_key
CREATE CONSTRAINT clew_said_key IF NOT EXISTS FOR (s:ClewSaid) REQUIRE s.key IS UNIQUE

// name: said_recent
CREATE INDEX clew_said_recent IF NOT EXISTS FOR (s:ClewSaid) ON (s.owner, s.embedder, s.seconds)

// name: said_terms
// Each term starts with its owner, so one index ranks every user's turns apart.
CREATE FULLTEXT INDEX clew_said_terms IF NOT EXISTS FOR (s:ClewSaid) ON EACH [s.terms]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}
