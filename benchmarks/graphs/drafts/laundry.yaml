labels:
  Article:
    description: A kind of item that is laundered
    synonyms:
    - item
    - article
    - linen
    - laundry item
    properties:
      ctgry:
        description: Category of the article, such as bedding
        synonyms:
        - category
        - type
        - kind
        - group
      descr:
        description: Description naming the article
        synonyms:
        - description
        - item name
        - article name
      repl_cost_gbp:
        description: Cost to replace the article, in pounds
        synonyms:
        - replacement cost
        - cost to replace
        - price
        - value
  Complaint:
    description: A complaint about a wash order
    synonyms:
    - complaint
    - issue
    - problem
    - grievance
    properties:
      creditGbp:
        description: Credit given for the complaint, in pounds
        synonyms:
        - credit
        - refund
        - compensation
        - amount credited
      loggedAt:
        description: Date the complaint was logged
        synonyms:
        - date logged
        - complaint date
        - reported on
        - raised on
      reason:
        description: Why the complaint was made
        synonyms:
        - reason
        - cause
        - complaint type
        - what went wrong
      ref:
        description: The complaint's reference number
        synonyms:
        - reference
        - complaint number
        - reference number
        - case number
      stat_cd:
        description: 'Complaint status code: resolved or open'
        synonyms:
        - status
        - state
        - open or resolved
        - outcome
  Employee:
    description: A person employed by the laundry
    synonyms:
    - employee
    - staff
    - worker
    - staff member
    properties:
      empNo:
        description: The employee's identifying number
        synonyms:
        - employee number
        - staff number
        - employee ID
        - staff ID
      firstName:
        description: The employee's first name
        synonyms:
        - first name
        - given name
        - forename
      hourlyPayGbp:
        description: The employee's hourly pay in pounds
        synonyms:
        - hourly pay
        - wage
        - hourly rate
        - earnings
      hrd_at:
        description: Date the employee was hired
        synonyms:
        - hire date
        - start date
        - hired
        - joined
      jobTitle:
        description: The employee's job title
        synonyms:
        - job title
        - role
        - position
        - job
      lastName:
        description: The employee's last name
        synonyms:
        - last name
        - surname
        - family name
  Hotel:
    description: A hotel that uses the laundry service
    synonyms:
    - hotel
    - customer
    - client
    - account
    properties:
      cntrc_strt_at:
        description: Date the hotel's contract started
        synonyms:
        - contract start date
        - customer since
        - signed up
        - contract began
      name:
        description: Name of the hotel
        synonyms:
        - hotel name
        - customer name
        - client name
      numRooms:
        description: Number of rooms in the hotel
        synonyms:
        - rooms
        - number of rooms
        - room count
        - size
      star:
        description: The hotel's star rating
        synonyms:
        - stars
        - star rating
        - rating
        - class
      town:
        description: Town where the hotel is located
        synonyms:
        - town
        - city
        - location
        - based in
  HotelGroup:
    description: A company that owns hotels
    synonyms:
    - hotel group
    - chain
    - hotel company
    - owner
    properties:
      name:
        description: Name of the hotel group
        synonyms:
        - group name
        - chain name
        - company name
  Plant:
    description: A laundry plant where washing is done
    synonyms:
    - plant
    - laundry
    - site
    - facility
    properties:
      name:
        description: Name of the laundry plant
        synonyms:
        - plant name
        - site name
        - laundry name
      plan_cd:
        description: Short code identifying the plant
        synonyms:
        - plant code
        - site code
        - plant ID
  WashOrder:
    description: A laundry order placed by a hotel
    synonyms:
    - order
    - wash order
    - laundry order
    - load
    properties:
      chrg_gbp:
        description: Amount charged for the order, in pounds
        synonyms:
        - charge
        - price
        - cost
        - amount billed
      collectedAt:
        description: Date the laundry was collected
        synonyms:
        - collection date
        - collected on
        - pickup date
        - picked up
      deliveredAt:
        description: Date the laundry was delivered
        synonyms:
        - delivery date
        - delivered on
        - returned on
        - dropped off
      isExpress:
        description: Whether the order is express
        synonyms:
        - express
        - rush
        - urgent
        - priority
      ordr_no:
        description: The wash order's identifying number
        synonyms:
        - order number
        - order ID
        - order reference
      stat_cd:
        description: 'Status code: delivered, cancelled or in progress'
        synonyms:
        - status
        - order status
        - state
        - progress
      weightKg:
        description: Weight of the order in kilograms
        synonyms:
        - weight
        - kilograms
        - how heavy
        - load weight
  Washer:
    description: A washing machine at a plant
    synonyms:
    - washer
    - washing machine
    - machine
    properties:
      asst_tag:
        description: Asset tag identifying the washer
        synonyms:
        - asset tag
        - machine number
        - asset number
        - machine ID
      capacityKg:
        description: The washer's load capacity in kilograms
        synonyms:
        - capacity
        - maximum load
        - load size
        - size
      instl_on:
        description: Date the washer was installed
        synonyms:
        - installation date
        - installed on
        - date fitted
      mfr:
        description: Company that made the washer
        synonyms:
        - manufacturer
        - maker
        - brand
        - make
      ncknm:
        description: The washer's nickname
        synonyms:
        - nickname
        - name
        - called
        - known as
relationships:
  ABT:
    description: Wash order the complaint is about
    synonyms:
    - about
    - concerns
    - regarding
    - relates to
  CNTNS:
    description: Article included in the wash order
    synonyms:
    - contains
    - includes
    - has items
    - made up of
    properties:
      pcs:
        description: Pieces of the article in the order
        synonyms:
        - pieces
        - quantity
        - number of items
        - how many
  COLLECTED_BY:
    description: Employee who collected the order
    synonyms:
    - collected by
    - picked up by
    - fetched by
    - pickup driver
  DELI_BY:
    description: Employee who delivered the order
    synonyms:
    - delivered by
    - dropped off by
    - returned by
    - delivery driver
  HAND_BY:
    description: Employee who handled the complaint
    synonyms:
    - handled by
    - dealt with by
    - assigned to
    - resolved by
  INSTL_AT:
    description: Plant where the washer is installed
    synonyms:
    - installed at
    - located at
    - housed in
    - kept at
  MANAGES_ACCOUNT:
    description: The employee manages the hotel's account
    synonyms:
    - manages
    - account manager
    - looks after
    - responsible for
  OWNS:
    description: The hotel group owns the hotel
    synonyms:
    - owns
    - owned by
    - belongs to
    - runs
  PLACED:
    description: The hotel placed the wash order
    synonyms:
    - placed
    - ordered
    - sent
    - requested
  REPORTS_TO:
    description: The employee reports to another employee
    synonyms:
    - reports to
    - manager
    - boss
    - supervisor
  SERVED_BY:
    description: Plant that does the hotel's laundry
    synonyms:
    - served by
    - uses
    - sends laundry to
    - serviced by
  SUBSIDIARY_OF:
    description: The group is another group's subsidiary
    synonyms:
    - subsidiary of
    - parent company
    - owned by
    - part of
  WASH_IN:
    description: Washer the order was washed in
    synonyms:
    - washed in
    - cleaned in
    - laundered in
    - machine used
  WRKS_AT:
    description: Plant where the employee works
    synonyms:
    - works at
    - based at
    - employed at
    - staff of
