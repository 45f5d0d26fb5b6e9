// Queries for a person to run and change. Each name is its title.

// name: Wordings_that_users_vouched_for
MATCH (w:ClewWording {space: $space}) WHERE w.weight > 0
RETURN w.user AS user, w.text AS wording, round(w.confidence, 2) AS confidence
ORDER BY confidence DESC LIMIT 20

// name: What_each_name_is_taken_to_mean
MATCH (a:ClewAlias {space: $space}) WHERE a.weight > 0
RETURN a.user AS user, a.subject AS mention, a.object AS key, round(a.confidence, 2) AS confidence
ORDER BY mention, confidence DESC

// name: Facts_that_users_called_wrong
MATCH (f:ClewFact {space: $space}) WHERE f.confidence < 0.5
RETURN f.text AS fact, collect(f.user) AS users ORDER BY size(users) DESC

// name: Facts_that_answers_most_often_rest_on
MATCH (f:ClewFact {space: $space}) WHERE f.wins > 0
RETURN f.text AS fact, sum(f.wins) AS wins ORDER BY wins DESC LIMIT 20

// name: Verdicts_in_force
MATCH (e:ClewEvent {space: $space, undone: false}) WHERE e.cause <> 'won'
MATCH (t:ClewTurn {id: e.turn})
RETURN e.id AS event, e.user AS user, e.cause AS verdict, t.question AS question ORDER BY e.at DESC
