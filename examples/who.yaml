# A few cases of "who", for trying things out. The sentences are model-written and model-labelled.
format: 1
cases:
  - id: hardliners
    text: It was the hardliners in Congress, who
    constituents: {s: entity, v: exists, do: human, do-pp1: entity}
    context: {prev1: comma}
    class: do
  - id: sponsor
    text: I thank our sponsor, GE, who
    constituents: {s: human, v: exists, do: entity, do-np1: name}
    context: {prev1: comma}
    class: [do-np1, do]
  - id: message
    text: It was a message from the hardliners in Congress, who
    constituents: {s: entity, v: exists, do: entity, do-pp1: human, do-pp2: entity}
    context: {prev1: comma}
    class: do-pp1
  - id: from
    text: It was from the hardliners in Congress, who
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: entity}
    context: {prev1: comma}
    class: v-pp1
  - id: boy
    text: I saw the boy who
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun}
    class: do
  - id: nurse
    text: The nurse who
    constituents: {s: human}
    context: {prev1: noun}
    class: s
  - id: pilot
    text: The pilot, who
    constituents: {s: human}
    context: {prev1: comma}
    class: s
  - id: driver
    text: The driver of the bus, who
    constituents: {s: human, s-pp1: entity}
    context: {prev1: comma}
    class: s
  - id: letter
    text: A letter from the mayor, who
    constituents: {s: entity, s-pp1: human}
    context: {prev1: comma}
    class: s-pp1
  - id: spoke
    text: She spoke to the porter who
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: noun}
    class: v-pp1
  - id: house
    text: They bought a house from a widow who
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: noun}
    class: do-pp1
  - id: friend
    text: He met a friend at the station who
    constituents: {s: human, v: exists, do: human, do-pp1: entity}
    context: {prev1: noun}
    class: do
  - id: both
    text: We invited the baker and her son, who
    constituents: {s: human, v: exists, do: human, do-np1: human}
    context: {prev1: comma}
    class: do+do-np1
  - id: wonder
    text: I wonder who
    constituents: {s: human, v: exists}
    context: {prev1: verb}
    class: none
  - id: knows
    text: Nobody knows who
    constituents: {s: human, v: exists}
    context: {prev1: verb}
    class: none
  - id: asked
    text: She asked the clerk who
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun}
    class: none
  - id: storm
    text: The storm stranded the climbers, who
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: comma}
    class: do
  - id: prize
    text: The prize went to a student from the village who
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: entity}
    context: {prev1: noun}
    class: v-pp1
  - id: report
    text: The report blames the owners of the mill, who
    constituents: {s: entity, v: exists, do: human, do-pp1: entity}
    context: {prev1: comma}
    class: do
  - id: photo
    text: I found a photo of my aunt, who
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma}
    class: do-pp1
