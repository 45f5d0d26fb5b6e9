labels:
  Movie:
    description: A movie
    synonyms:
    - movie
    - film
    - picture
    properties:
      released:
        description: Year the movie was released
        synonyms:
        - release year
        - released
        - came out
        - year
      tagline:
        description: The movie's promotional tagline
        synonyms:
        - tagline
        - slogan
        - catchphrase
        - motto
      title:
        description: Title of the movie
        synonyms:
        - title
        - movie name
        - film name
        - called
  Person:
    description: Someone who makes or reviews movies
    synonyms:
    - person
    - people
    - actor
    - director
    properties:
      born:
        description: Year the person was born
        synonyms:
        - born
        - birth year
        - year of birth
        - age
      fname:
        description: The person's first name
        synonyms:
        - first name
        - given name
        - forename
      lname:
        description: The person's last name
        synonyms:
        - last name
        - surname
        - family name
relationships:
  ACTED_IN:
    description: The person acted in the movie
    synonyms:
    - acted in
    - starred in
    - appeared in
    - cast
    properties:
      rls:
        description: Roles the actor played in the movie
        synonyms:
        - roles
        - character
        - played
        - part
  DIRE:
    description: The person directed the movie
    synonyms:
    - directed
    - director
    - directed by
    - made
  FOLLOWS:
    description: The person follows another person
    synonyms:
    - follows
    - follower
    - following
    - subscribes to
  PRODUCED:
    description: The person produced the movie
    synonyms:
    - produced
    - producer
    - produced by
  REVIEWED:
    description: The person reviewed the movie
    synonyms:
    - reviewed
    - rated
    - reviewer
    - critic
    properties:
      rating:
        description: Score the reviewer gave the movie
        synonyms:
        - rating
        - score
        - review score
        - mark
      summary:
        description: Short text summary of the review
        synonyms:
        - review summary
        - comment
        - review text
        - opinion
  WRT:
    description: The person wrote the movie
    synonyms:
    - wrote
    - writer
    - screenwriter
    - written by
