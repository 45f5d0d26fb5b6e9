labels:
  Condition:
    description: A medical condition a patient can have
    synonyms:
    - condition
    - illness
    - disease
    - diagnosis
    properties:
      chrnc:
        description: Whether the condition is chronic
        synonyms:
        - chronic
        - long-term
        - ongoing
        - persistent
      cntgs:
        description: Whether the condition is contagious
        synonyms:
        - contagious
        - infectious
        - catching
        - communicable
      name:
        description: Name of the medical condition
        synonyms:
        - condition name
        - illness name
        - disease name
  Department:
    description: A clinical department of the hospital
    synonyms:
    - department
    - specialty
    - division
    - unit
    properties:
      annualBudget:
        description: The department's yearly budget
        synonyms:
        - budget
        - annual budget
        - yearly budget
        - funding
      buil:
        description: Building where the department is located
        synonyms:
        - building
        - wing
        - location
        - block
      name:
        description: Name of the department
        synonyms:
        - department name
        - specialty
        - unit name
      phoneExtension:
        description: The department's telephone extension
        synonyms:
        - extension
        - phone extension
        - phone number
        - internal number
  Doctor:
    description: A doctor working at the hospital
    synonyms:
    - doctor
    - physician
    - clinician
    - medic
    properties:
      accpt_new_ptnts:
        description: Whether the doctor accepts new patients
        synonyms:
        - accepting new patients
        - taking new patients
        - open to new patients
      fname:
        description: The doctor's first name
        synonyms:
        - first name
        - given name
        - forename
      grade:
        description: The doctor's level of seniority
        synonyms:
        - grade
        - rank
        - seniority
        - position
      hireDate:
        description: Date the doctor was hired
        synonyms:
        - hire date
        - start date
        - hired
        - joined
      lname:
        description: The doctor's last name
        synonyms:
        - last name
        - surname
        - family name
      sala:
        description: The doctor's salary
        synonyms:
        - salary
        - pay
        - earnings
        - income
  Insurer:
    description: A company providing health insurance
    synonyms:
    - insurer
    - insurance company
    - insurance provider
    - health plan
    properties:
      claimsPhone:
        description: Phone number for insurance claims
        synonyms:
        - claims phone number
        - claims line
        - phone number
        - contact number
      name:
        description: Name of the insurance company
        synonyms:
        - insurer name
        - insurance company name
        - provider name
      plan_type:
        description: Type of health insurance plan offered
        synonyms:
        - plan type
        - type of insurance
        - coverage type
        - kind of plan
  Medication:
    description: A medicine that patients can be prescribed
    synonyms:
    - medication
    - drug
    - medicine
    - meds
    properties:
      controlledSubstance:
        description: Whether the medication is a controlled substance
        synonyms:
        - controlled substance
        - controlled drug
        - restricted
        - regulated
      form:
        description: Physical form, such as tablet or syrup
        synonyms:
        - form
        - dosage form
        - formulation
        - preparation
      name:
        description: Name of the medication
        synonyms:
        - medication name
        - drug name
        - medicine name
      unitCost:
        description: Cost of one unit of the medication
        synonyms:
        - cost
        - price
        - unit cost
        - price per unit
  Nurse:
    description: A nurse working at the hospital
    synonyms:
    - nurse
    - nursing staff
    - ward nurse
    properties:
      fname:
        description: The nurse's first name
        synonyms:
        - first name
        - given name
        - forename
      hireDate:
        description: Date the nurse was hired
        synonyms:
        - hire date
        - start date
        - hired
        - joined
      lname:
        description: The nurse's last name
        synonyms:
        - last name
        - surname
        - family name
      part_time:
        description: Whether the nurse works part time
        synonyms:
        - part-time
        - works part time
        - reduced hours
  Patient:
    description: A person receiving care at the hospital
    synonyms:
    - patient
    - person treated
    - inpatient
    - case
    properties:
      bloo_type:
        description: The patient's blood type
        synonyms:
        - blood type
        - blood group
        - blood
      city:
        description: City where the patient lives
        synonyms:
        - city
        - town
        - lives in
        - hometown
      dateOfBirth:
        description: The patient's date of birth
        synonyms:
        - date of birth
        - born
        - birthday
        - age
      fname:
        description: The patient's first name
        synonyms:
        - first name
        - given name
        - forename
      lname:
        description: The patient's last name
        synonyms:
        - last name
        - surname
        - family name
      smkr:
        description: Whether the patient smokes
        synonyms:
        - smoker
        - smokes
        - smoking status
        - tobacco user
      weightKg:
        description: The patient's weight in kilograms
        synonyms:
        - weight
        - weighs
        - body weight
        - kilograms
  Ward:
    description: A hospital ward where patients stay
    synonyms:
    - ward
    - unit
    - hospital ward
    properties:
      bed_cnt:
        description: Number of beds in the ward
        synonyms:
        - beds
        - number of beds
        - bed count
        - capacity
      floo:
        description: Floor the ward is on
        synonyms:
        - floor
        - level
        - storey
      inte_care:
        description: Whether the ward provides intensive care
        synonyms:
        - intensive care
        - ICU
        - critical care
        - intensive care unit
      name:
        description: Name of the ward
        synonyms:
        - ward name
        - unit name
        - called
relationships:
  ADMI_TO:
    description: The patient was admitted to the ward
    synonyms:
    - admitted to
    - stayed in
    - hospitalized in
    - admission
    properties:
      admss_date:
        description: Date the patient was admitted
        synonyms:
        - admission date
        - admitted on
        - date admitted
        - check-in date
      lengthOfStayDays:
        description: Days the patient stayed on the ward
        synonyms:
        - length of stay
        - days in hospital
        - days stayed
        - duration
  ALLERGIC_TO:
    description: Medication the patient is allergic to
    synonyms:
    - allergic to
    - allergy
    - reacts to
    - drug allergy
  ASSIGNED_TO:
    description: Ward the nurse is assigned to
    synonyms:
    - assigned to
    - works on
    - staffs
    - stationed in
    properties:
      shift:
        description: Shift the nurse works on the ward
        synonyms:
        - shift
        - day or night
        - duty
        - work hours
  DIAG_WITH:
    description: Condition the patient was diagnosed with
    synonyms:
    - diagnosed with
    - has
    - suffers from
    - diagnosis
    properties:
      diag_on:
        description: Date the diagnosis was made
        synonyms:
        - diagnosis date
        - diagnosed on
        - when diagnosed
      severity:
        description: How severe the patient's condition is
        synonyms:
        - severity
        - seriousness
        - how severe
        - how bad
  INDICATED_FOR:
    description: Condition the medication is meant to treat
    synonyms:
    - treats
    - used for
    - indicated for
    - prescribed for
  INSURED_BY:
    description: Insurer that covers the patient
    synonyms:
    - insured by
    - covered by
    - has insurance with
    - coverage
  PART_OF:
    description: Department the ward belongs to
    synonyms:
    - part of
    - belongs to
    - in department
    - run by
  PRESCRIBED:
    description: Medication prescribed to the patient
    synonyms:
    - prescribed
    - takes
    - is on
    - prescription
    properties:
      doseMg:
        description: Prescribed dose in milligrams
        synonyms:
        - dose
        - dosage
        - milligrams
        - strength
  REPORTS_TO:
    description: The doctor reports to another doctor
    synonyms:
    - reports to
    - supervisor
    - boss
    - manager
  TRTD_BY:
    description: Doctor who treats the patient
    synonyms:
    - treated by
    - sees
    - patient of
    - cared for by
  WRKS_IN:
    description: Department the doctor works in
    synonyms:
    - works in
    - belongs to
    - member of
    - based in
