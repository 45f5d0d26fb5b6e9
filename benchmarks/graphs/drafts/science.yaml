labels:
  City:
    description: A city where people or institutions originate
    synonyms:
    - city
    - town
    - place
    properties:
      name:
        description: Name of the city
        synonyms:
        - city name
        - town name
        - place name
  Country:
    description: A country in which cities lie
    synonyms:
    - country
    - nation
    - state
    properties:
      name:
        description: Name of the country
        synonyms:
        - country name
        - nation name
  Discovery:
    description: A scientific discovery
    synonyms:
    - discovery
    - finding
    - breakthrough
    - invention
    properties:
      name:
        description: Name of the discovery
        synonyms:
        - discovery name
        - what was discovered
        - finding name
      year:
        description: Year the discovery was made
        synonyms:
        - year discovered
        - discovery year
        - when discovered
        - date
  Field:
    description: A branch of science
    synonyms:
    - field
    - discipline
    - subject
    - area of science
    properties:
      name:
        description: Name of the scientific field
        synonyms:
        - field name
        - discipline name
        - subject name
  Institution:
    description: A university or research institution
    synonyms:
    - institution
    - university
    - institute
    - laboratory
    properties:
      name:
        description: Name of the institution
        synonyms:
        - institution name
        - university name
        - school name
  Person:
    description: A scientist or related person
    synonyms:
    - person
    - scientist
    - researcher
    - people
    properties:
      born:
        description: Year the person was born
        synonyms:
        - born
        - birth year
        - year of birth
      died:
        description: Year the person died
        synonyms:
        - died
        - death year
        - year of death
        - passed away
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
  Prize:
    description: A prize awarded for achievement
    synonyms:
    - prize
    - award
    - medal
    - honor
    properties:
      name:
        description: Name of the prize
        synonyms:
        - prize name
        - award name
        - medal name
relationships:
  BORN_IN:
    description: City where the person was born
    synonyms:
    - born in
    - birthplace
    - comes from
    - native of
  DISC:
    description: The person made the discovery
    synonyms:
    - discovered
    - found
    - discoverer
    - invented
  IN_COUN:
    description: Country the city is in
    synonyms:
    - in country
    - located in
    - lies in
    - part of
  IN_FIELD:
    description: Scientific field the discovery belongs to
    synonyms:
    - in field
    - belongs to
    - falls under
    - area of
  LCTD_IN:
    description: City where the institution is located
    synonyms:
    - located in
    - based in
    - situated in
  MARRIED_TO:
    description: The two people were married
    synonyms:
    - married to
    - spouse
    - wife
    - husband
  PARENT_OF:
    description: The person is the other's parent
    synonyms:
    - parent of
    - father
    - mother
    - child
  STDD_UNDR:
    description: The person studied under another person
    synonyms:
    - studied under
    - student of
    - mentor
    - advisor
  STUDIED_AT:
    description: Institution where the person studied
    synonyms:
    - studied at
    - attended
    - graduated from
    - alma mater
  WON:
    description: Prize the person won
    synonyms:
    - won
    - received
    - awarded
    - winner
    properties:
      year:
        description: Year the prize was won
        synonyms:
        - year won
        - award year
        - when awarded
  WORK_AT:
    description: Institution where the person worked
    synonyms:
    - worked at
    - employed by
    - affiliated with
    - taught at
