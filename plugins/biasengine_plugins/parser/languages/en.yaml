# English. The word lists are model-labelled.
wh_words: who whom whose which
relatives: that where when
may_be_relative: that
may_be_empty: it
weather: rain snow hail sleet drizzle thunder
head: last
adjectives: before
wants:
  human: who whom he him his she her
  thing: which it its
pronouns:
  masc-sing: he him his
  fem-sing: she her
  neut-sing: it its
  plur: they them their
possessives: my your his her its our their whose thy
genitives: ["'s", "’s", "'", "’", "s"]
determiners:
  definite: the
  indefinite: a an another
  demonstrative: this that these those such
  quantifier: all any some no each every both either neither
copulas: be become seem remain
partitives: of
verbs:
  saying: >
    say tell ask wonder know explain decide determine see understand remember forget guess learn
    discover choose care matter think believe argue claim report write note add suggest show find
    figure identify realize consider imagine check specify indicate state reply announce
  doubting: idea clue doubt question sure unsure unclear
  causing: >
    mean make cause lead result allow enable help give leave prompt force prevent require
    bring create increase reduce affect save let happen surprise
  moving: >
    go come move travel walk run drive fly return arrive head get fall jump send take carry put place
    throw push pull pour turn transfer deliver ship forward sit stand stay live lie
genders:
  masc: >
    he him his himself man boy father dad daddy son brother husband uncle nephew grandfather grandpa
    grandson boyfriend king prince emperor lord duke earl baron sir mr mr. mister gentleman guy
    male monk pope bishop priest god lad fellow actor waiter chairman spokesman businessman
    policeman john james robert michael william david richard joseph thomas charles daniel
    matthew mark paul peter george edward henry andrew steven steve kevin brian tom bob bill
    jim joe jack mike dave frank carl eric jeff scott martin arthur albert alexander benjamin
    samuel stephen patrick philip louis harry fred jacob adam simon anthony donald muhammad
  fem: >
    she her hers herself woman girl mother mom mum mommy daughter sister wife aunt niece grandmother
    grandma granddaughter girlfriend queen princess empress lady duchess mrs mrs. ms ms. miss madam
    female nun goddess widow bride actress waitress hostess spokeswoman mary patricia jennifer linda
    elizabeth barbara susan jessica sarah sara karen nancy lisa margaret emily anna anne ann jane
    alice maria laura julia rachel rebecca catherine katherine kate helen emma claire ruth amy
classes:
  human: >
    i me we us you he him she myself ourselves yourself himself herself someone somebody anyone anybody
    everyone everybody nobody those
    person people man woman boy girl child kid baby adult teen teenager youth human individual guy lady
    gentleman folk fellow male female lad father dad mother mom mum parent son daughter brother
    sister sibling husband wife spouse uncle aunt cousin nephew niece grandfather grandmother grandma
    grandpa grandparent grandchild grandson granddaughter boyfriend girlfriend widow bride
    relative friend neighbor neighbour colleague partner ally enemy rival stranger
    guest host visitor resident citizen native immigrant migrant refugee tourist passenger victim witness
    suspect criminal prisoner hero king queen prince princess emperor lord duke president minister
    senator governor mayor chairman chief leader head official officer secretary ambassador diplomat
    candidate representative member voter politician judge lawyer attorney police cop soldier
    colonel captain general commander sergeant veteran guard agent spy militant rebel
    doctor dr dr. nurse patient surgeon vet student pupil graduate teacher professor scholar
    researcher expert author writer poet editor reporter reader speaker listener viewer user player
    singer actor actress director producer designer composer painter dancer athlete coach fan
    employee employer worker boss manager owner founder executive assistant clerk servant maid waiter
    waitress chef cook driver pilot engineer farmer developer buyer seller customer client consumer
    participant subject respondent professional priest bishop pope monk nun god saint believer
    survivor defender fighter killer murderer attacker hijacker bomber gunman thief slave master
    peasant settler inhabitant ancestor descendant elder peer mate buddy pal dude kiddo toddler infant
    traveler traveller explorer inventor philosopher observer analyst critic advisor adviser consultant
    instructor trainer tutor learner beginner volunteer donor investor trader banker merchant dealer
    vendor supplier contractor builder architect mechanic operator administrator supervisor coworker
    spokesperson deputy envoy delegate cleric ruler monarch dictator commissioner prosecutor defendant
    plaintiff applicant recipient attendee opponent competitor champion celebrity preacher prophet
    disciple american british french german chinese japanese indian iraqi arab muslim christian jew
    democrat republican
    follower supporter sponsor winner lover mr mr. mrs mrs. ms ms. miss sir
    -ist -ician -arian -man -woman -person -ographer -eer -maker -keeper -holder
  group: >
    group team family company government organization organisation party committee council board
    agency department ministry army force military staff crew community society population public
    audience crowd class band club union association institute institution university college school
    church court congress parliament senate administration authority firm corporation business
    bank industry nation tribe couple generation majority minority inc inc. corp corp. ltd
  place: >
    place area region country state city town village county district province island land world
    street road river lake sea ocean mountain valley park garden forest beach coast building house
    home room office store shop restaurant hotel hospital museum library station airport site center
    centre location neighborhood kitchen market field capital border north south east west
  animal: >
    animal pet dog puppy cat kitten horse pony bird parrot chicken fish rabbit rat hamster mouse snake
    cow sheep pig wolf bear insect creature
  time: >
    time moment second minute hour day night morning afternoon evening week weekend month year
    decade century period season summer winter spring autumn today yesterday tomorrow age era date
    monday tuesday wednesday thursday friday saturday sunday january february march april may june
    july august september october november december
  quantity: >
    number lot many much most some few several all none each both half part rest percent % dozen
    hundred thousand million billion pair series set range variety kind sort type amount bit piece
    plenty handful bunch portion proportion
  abstract: -tion -sion -ment -ness -ity -ism -ance -ence -ship -ing -ogy -hood
