labels:
  Category:
    description: A category of products
    synonyms:
    - category
    - product type
    - product group
    - kind of product
    properties:
      categoryID:
        description: Unique identifier of the category
        synonyms:
        - category ID
        - category number
        - category code
      categoryName:
        description: Name of the product category
        synonyms:
        - category name
        - product type
        - group name
      description:
        description: What the category includes
        synonyms:
        - description
        - details
        - what it includes
  Customer:
    description: A company that places orders
    synonyms:
    - customer
    - client
    - buyer
    - account
    properties:
      addrs:
        description: The customer's street address
        synonyms:
        - address
        - street address
        - street
      city:
        description: City where the customer is located
        synonyms:
        - city
        - town
        - based in
      companyName:
        description: The customer's company name
        synonyms:
        - company name
        - customer name
        - business name
        - client name
      contactName:
        description: Name of the customer's contact person
        synonyms:
        - contact
        - contact name
        - contact person
        - point of contact
      contactTitle:
        description: Job title of the customer's contact
        synonyms:
        - contact title
        - job title
        - position
        - role
      country:
        description: Country where the customer is located
        synonyms:
        - country
        - nation
        - based in
      customerID:
        description: Unique identifier of the customer
        synonyms:
        - customer ID
        - customer code
        - account code
        - client ID
      fax:
        description: The customer's fax number
        synonyms:
        - fax
        - fax number
        - facsimile
      phone:
        description: The customer's phone number
        synonyms:
        - phone
        - phone number
        - telephone
        - contact number
      post_code:
        description: The customer's postal code
        synonyms:
        - postal code
        - zip code
        - postcode
        - zip
      region:
        description: The customer's state or region
        synonyms:
        - region
        - state
        - province
  Employee:
    description: A person employed by the company
    synonyms:
    - employee
    - staff
    - salesperson
    - worker
    properties:
      addrs:
        description: The employee's street address
        synonyms:
        - address
        - home address
        - street address
      brth_date:
        description: The employee's date of birth
        synonyms:
        - birth date
        - date of birth
        - birthday
        - born
      city:
        description: City where the employee lives
        synonyms:
        - city
        - town
        - lives in
      country:
        description: Country where the employee lives
        synonyms:
        - country
        - nation
        - based in
      employeeID:
        description: Unique identifier of the employee
        synonyms:
        - employee ID
        - employee number
        - staff number
      extension:
        description: The employee's office telephone extension
        synonyms:
        - extension
        - phone extension
        - office extension
        - internal number
      firstName:
        description: The employee's first name
        synonyms:
        - first name
        - given name
        - forename
      hireDate:
        description: Date the employee was hired
        synonyms:
        - hire date
        - start date
        - hired
        - joined
      homePhone:
        description: The employee's home phone number
        synonyms:
        - home phone
        - phone number
        - telephone
        - home number
      lastName:
        description: The employee's last name
        synonyms:
        - last name
        - surname
        - family name
      notes:
        description: Notes on the employee's education and background
        synonyms:
        - notes
        - biography
        - background
        - education
      post_code:
        description: The employee's postal code
        synonyms:
        - postal code
        - zip code
        - postcode
        - zip
      region:
        description: State or region where the employee lives
        synonyms:
        - region
        - state
        - province
      titl_of_cour:
        description: Title of courtesy, such as Doctor
        synonyms:
        - courtesy title
        - salutation
        - honorific
        - prefix
      title:
        description: The employee's job title
        synonyms:
        - job title
        - position
        - role
        - job
  Order:
    description: An order placed by a customer
    synonyms:
    - order
    - purchase
    - sale
    - shipment
    properties:
      freight:
        description: Shipping cost of the order
        synonyms:
        - freight
        - shipping cost
        - delivery charge
        - shipping fee
      orderDate:
        description: Date the order was placed
        synonyms:
        - order date
        - ordered on
        - date placed
        - purchase date
      orderID:
        description: Unique identifier of the order
        synonyms:
        - order number
        - order ID
        - order reference
      requiredDate:
        description: Date by which the order is needed
        synonyms:
        - required date
        - due date
        - deadline
        - needed by
      shipAddress:
        description: Street address the order ships to
        synonyms:
        - shipping address
        - delivery address
        - ship-to address
      shipCity:
        description: City the order ships to
        synonyms:
        - shipping city
        - destination city
        - delivery city
        - shipped to
      shipCountry:
        description: Country the order ships to
        synonyms:
        - shipping country
        - destination country
        - delivery country
        - shipped to
      shipName:
        description: Name of the order's recipient
        synonyms:
        - recipient
        - ship-to name
        - addressee
        - consignee
      shipRegion:
        description: State or region the order ships to
        synonyms:
        - shipping region
        - destination state
        - delivery region
        - province
      ship_post_code:
        description: Postal code the order ships to
        synonyms:
        - shipping postal code
        - shipping zip code
        - delivery postcode
      shippedDate:
        description: Date the order was shipped
        synonyms:
        - shipped date
        - shipped on
        - dispatch date
        - sent
  Product:
    description: A product the company sells
    synonyms:
    - product
    - item
    - goods
    - merchandise
    properties:
      disc:
        description: Whether the product has been discontinued
        synonyms:
        - discontinued
        - no longer sold
        - retired
        - withdrawn
      productID:
        description: Unique identifier of the product
        synonyms:
        - product ID
        - product number
        - item number
        - product code
      productName:
        description: Name of the product
        synonyms:
        - product name
        - item name
        - called
      quantityPerUnit:
        description: Amount and packaging in one unit
        synonyms:
        - quantity per unit
        - pack size
        - packaging
        - package contents
      rrdr_lvl:
        description: Stock level that triggers a reorder
        synonyms:
        - reorder level
        - reorder point
        - restock threshold
        - minimum stock
      unit_prc:
        description: Price of one unit of the product
        synonyms:
        - price
        - unit price
        - cost
        - list price
      unitsInStock:
        description: Number of units currently in stock
        synonyms:
        - in stock
        - stock
        - inventory
        - units available
      unitsOnOrder:
        description: Units ordered but not yet received
        synonyms:
        - on order
        - units on order
        - incoming stock
        - awaiting delivery
  Region:
    description: A sales region grouping territories
    synonyms:
    - region
    - sales region
    - area
    - zone
    properties:
      regionDescription:
        description: Name of the sales region
        synonyms:
        - region name
        - area name
        - region description
      regionID:
        description: Unique identifier of the region
        synonyms:
        - region ID
        - region number
        - region code
  Shipper:
    description: A company that delivers orders
    synonyms:
    - shipper
    - carrier
    - shipping company
    - courier
    properties:
      companyName:
        description: Name of the shipping company
        synonyms:
        - shipper name
        - carrier name
        - company name
      phone:
        description: The shipper's phone number
        synonyms:
        - phone
        - phone number
        - telephone
        - contact number
      shipperID:
        description: Unique identifier of the shipper
        synonyms:
        - shipper ID
        - shipper number
        - carrier ID
  Supplier:
    description: A company that supplies products
    synonyms:
    - supplier
    - vendor
    - provider
    - producer
    properties:
      addrs:
        description: The supplier's street address
        synonyms:
        - address
        - street address
        - street
      city:
        description: City where the supplier is located
        synonyms:
        - city
        - town
        - based in
      companyName:
        description: The supplier's company name
        synonyms:
        - supplier name
        - company name
        - vendor name
        - business name
      contactName:
        description: Name of the supplier's contact person
        synonyms:
        - contact
        - contact name
        - contact person
        - point of contact
      contactTitle:
        description: Job title of the supplier's contact
        synonyms:
        - contact title
        - job title
        - position
        - role
      country:
        description: Country where the supplier is located
        synonyms:
        - country
        - nation
        - based in
      fax:
        description: The supplier's fax number
        synonyms:
        - fax
        - fax number
        - facsimile
      homePage:
        description: The supplier's website
        synonyms:
        - website
        - home page
        - web address
        - URL
      phone:
        description: The supplier's phone number
        synonyms:
        - phone
        - phone number
        - telephone
        - contact number
      post_code:
        description: The supplier's postal code
        synonyms:
        - postal code
        - zip code
        - postcode
        - zip
      region:
        description: The supplier's state or region
        synonyms:
        - region
        - state
        - province
      supplierID:
        description: Unique identifier of the supplier
        synonyms:
        - supplier ID
        - supplier number
        - vendor ID
  Territory:
    description: A sales territory covered by employees
    synonyms:
    - territory
    - sales territory
    - sales area
    - district
    properties:
      territoryID:
        description: Unique identifier of the territory
        synonyms:
        - territory ID
        - territory code
        - territory number
      trrtr_dscrp:
        description: Name of the sales territory
        synonyms:
        - territory name
        - territory description
        - area name
relationships:
  IN_REGI:
    description: Region the territory belongs to
    synonyms:
    - in region
    - located in
    - belongs to
    - part of
  IN_TRRTR:
    description: Sales territory the employee covers
    synonyms:
    - covers
    - works in
    - assigned to
    - responsible for
  ORDERS:
    description: Product included in the order
    synonyms:
    - contains
    - includes
    - line item
    - ordered
    properties:
      discount:
        description: Fractional discount on the order line
        synonyms:
        - discount
        - percent off
        - price reduction
        - markdown
      quan:
        description: Units of the product in the order
        synonyms:
        - quantity
        - units ordered
        - how many
        - amount
      unit_prc:
        description: Price per unit charged in the order
        synonyms:
        - unit price
        - sale price
        - price paid
        - price charged
  PART_OF:
    description: Category the product belongs to
    synonyms:
    - in category
    - belongs to
    - part of
    - classified as
  PRCHS:
    description: The customer placed the order
    synonyms:
    - purchased
    - placed
    - bought
    - ordered
  RPRTS_TO:
    description: The employee reports to another employee
    synonyms:
    - reports to
    - manager
    - boss
    - supervisor
  SHPPD_BY:
    description: Shipper that carried the order
    synonyms:
    - shipped by
    - delivered by
    - sent via
    - carried by
  SOLD:
    description: The employee made the sale
    synonyms:
    - sold
    - handled
    - processed
    - took the order
  SPPLS:
    description: The supplier supplies the product
    synonyms:
    - supplies
    - provides
    - supplied by
    - comes from
