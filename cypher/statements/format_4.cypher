// Format 4: documents.

// name: passage_id
CREATE CONSTRAINT clew_passage_key IF NOT EXISTS FOR (p:ClewPassage) REQUIRE p.key IS UNIQUE
