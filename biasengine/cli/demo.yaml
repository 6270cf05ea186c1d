# The corpus of `biasengine demo`: sentences with "who", written and labelled by a language model.
# It is model-labelled, its people and events are invented, and it only illustrates: it is no evidence for
# or against any bias. It was written before any bias was run on it.
#
# The constituents are those of the clause so far. The class is `none` where "who" is no relative pronoun.
format: 1
cases:
  - id: news-1
    text: The driver, who was not hurt, told police that the brakes had failed.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: news-2
    text: Police are looking for a man who left the bank shortly before the alarm sounded.
    constituents: {s: group, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: news-3
    text: The council heard from residents who oppose the new ring road.
    constituents: {s: group, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: news-4
    text: A spokeswoman for the airline, who declined to give her name, said flights would resume on Friday.
    constituents: {s: human, s-pp1: group}
    context: {prev1: comma, last-type: pp, last-class: group}
    class: s
  - id: news-5
    text: The prize went to Ilse Marwick, who has taught chemistry in the town for thirty years.
    constituents: {s: entity, v: exists, v-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp1
  - id: news-6
    text: Firefighters rescued two children from the roof who had climbed out through a skylight.
    constituents: {s: human, v: exists, do: human, do-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do
  - id: news-7
    text: It is not yet clear who will lead the inquiry.
    constituents: {s: entity, v: exists}
    context: {prev1: adjective, last-type: v, last-class: exists}
    class: none
  - id: news-8
    text: The minister thanked the volunteers, who had worked through the night.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: news-9
    text: Passengers who booked before March will receive a full refund.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: news-10
    text: The company has replaced its finance director, Tomas Brenner, who resigned last week.
    constituents: {s: group, v: exists, do: human, do-np1: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: [do-np1, do]
  - id: news-11
    text: The judge read a letter from the victim's mother, who was too ill to attend.
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-12
    text: Officials met farmers from the flooded valley who are demanding compensation.
    constituents: {s: human, v: exists, do: human, do-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do
  - id: news-13
    text: Nadia Orlov, who won the seat by forty votes, promised to serve the whole district.
    constituents: {s: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: s
  - id: news-14
    text: The strike has angered commuters, who face a third week without trains.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: news-15
    text: The ruling is a setback for the mayor, who had staked her campaign on the stadium.
    constituents: {s: entity, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-16
    text: Hospitals are short of nurses who can work in intensive care.
    constituents: {s: group, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: news-17
    text: The club signed a young goalkeeper from the second division, who will join in July.
    constituents: {s: group, v: exists, do: human, do-pp1: group}
    context: {prev1: comma, last-type: pp, last-class: group}
    class: do
  - id: news-18
    text: The blaze was spotted by a neighbour, who called the fire brigade.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: news-19
    text: Investigators want to know who approved the payment.
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: news-20
    text: The owner of the factory, who lives abroad, could not be reached for comment.
    constituents: {s: human, s-pp1: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: s
  - id: news-21
    text: The court fined the captain and the first mate, who both admitted falling asleep.
    constituents: {s: group, v: exists, do: human, do-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do+do-np1
  - id: news-22
    text: The scheme offers loans to graduates who start a business within two years.
    constituents: {s: entity, v: exists, do: entity, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-23
    text: The report was written by Helen Adeyemi, a retired auditor, who spent a year on it.
    constituents: {s: entity, v: exists, v-pp1: name, v-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: [v-np1, v-pp1]
  - id: news-24
    text: Anyone who saw the collision is asked to come forward.
    constituents: {s: human}
    context: {prev1: pronoun, last-type: np, last-class: human}
    class: s
  - id: news-25
    text: Talks resumed on Monday with the dockers, who have rejected two offers.
    constituents: {s: entity, v: exists, v-pp1: time, v-pp2: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp2
  - id: news-26
    text: The museum has hired a curator with a background in textiles, who starts next month.
    constituents: {s: group, v: exists, do: human, do-pp1: entity, do-pp2: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: do
  - id: news-27
    text: The ban will not apply to drivers who live inside the zone.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: news-28
    text: A lawyer for the families, who was in court on Tuesday, called the sentence lenient.
    constituents: {s: human, s-pp1: group}
    context: {prev1: comma, last-type: pp, last-class: group}
    class: s
  - id: news-29
    text: The storm stranded dozens of climbers, who sheltered in a mountain hut.
    constituents: {s: entity, v: exists, do: number, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-30
    text: The party has yet to decide who should stand in the by-election.
    constituents: {s: group, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: news-31
    text: On Sunday the president pardoned eleven prisoners, who were released that evening.
    constituents: {pre-pp1: time, s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: news-32
    text: The winning goal came from Dario Fenn, who had been on the pitch for six minutes.
    constituents: {s: entity, v: exists, v-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp1
  - id: news-33
    text: The charity delivers meals to older people in the borough who cannot leave their homes.
    constituents: {s: group, v: exists, do: entity, do-pp1: human, do-pp2: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do-pp1
  - id: news-34
    text: Workers at the plant who accept the offer will keep their pensions.
    constituents: {s: human, s-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: s
  - id: news-35
    text: The paper apologised to the actor, who had threatened to sue.
    constituents: {s: group, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: news-36
    text: Three men were arrested yesterday who are thought to have organised the raid.
    constituents: {s: human, v: exists, v-np1: time}
    context: {prev1: noun, last-type: np, last-class: time}
    class: s
  - id: news-37
    text: The vote split the Greens, who had backed the plan in committee.
    constituents: {s: entity, v: exists, do: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: do
  - id: news-38
    text: Detectives have traced the woman who sold the painting.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: news-39
    text: The new rules worry small landlords, who say that they cannot afford the repairs.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: news-40
    text: The chief executive, Paula Restrepo, who joined in the spring, has already closed four branches.
    constituents: {s: human, s-np1: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: [s-np1, s]
  - id: news-41
    text: The money was raised by parents and teachers, who held a sale every Saturday.
    constituents: {s: entity, v: exists, v-pp1: human, v-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: v-pp1+v-np1
  - id: news-42
    text: The agency is seeking the owners of the boat, who may not know that it has sunk.
    constituents: {s: group, v: exists, do: human, do-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: do
  - id: news-43
    text: Nobody at the ministry would say who had leaked the memo.
    constituents: {s: human, s-pp1: group, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: news-44
    text: The bill faces opposition from senators in the north, who fear for the mines.
    constituents: {s: entity, v: exists, do: entity, do-pp1: human, do-pp2: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: do-pp1
  - id: news-45
    text: A cyclist who was struck by a van on the bridge remains in hospital.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: news-46
    text: The union represents about nine thousand cleaners, who are paid by the hour.
    constituents: {s: group, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: news-47
    text: The coach had warm words for her defenders, who did not concede a single corner.
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-48
    text: Prosecutors relied on the evidence of a former clerk, who had copied the ledgers.
    constituents: {s: human, v: exists, v-pp1: entity, v-pp2: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp2
  - id: news-49
    text: The festival was founded by two brothers who ran a record shop.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: news-50
    text: The survey found little support among voters who rent their homes.
    constituents: {s: entity, v: exists, do: entity, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-51
    text: The daughter of the late composer, who manages his estate, has blocked the recording.
    constituents: {s: human, s-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: s
  - id: news-52
    text: The city will honour the crew of the lifeboat, who saved fourteen people in January.
    constituents: {s: place, v: exists, do: group, do-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: do
  - id: news-53
    text: Shoppers, who have seen prices rise all year, are turning to cheaper brands.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: news-54
    text: The dispute is about who pays for the sea wall.
    constituents: {s: entity, v: exists}
    context: {prev1: preposition, last-type: v, last-class: exists}
    class: none
  - id: news-55
    text: The governor appointed Lena Haugen, who until now ran the port authority.
    constituents: {s: human, v: exists, do: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: do
  - id: news-56
    text: The outbreak has been traced to a cook at the hotel who showed no symptoms.
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: v-pp1
  - id: news-57
    text: Rescuers reached the last of the miners, who had been trapped for three days.
    constituents: {s: human, v: exists, do: number, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-58
    text: The airline blamed the delay on baggage handlers, who walked out at noon.
    constituents: {s: group, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-59
    text: Those who refuse to register risk a fine.
    constituents: {s: human}
    context: {prev1: pronoun, last-type: np, last-class: human}
    class: s
  - id: news-60
    text: The title passes to his nephew, a vet, who has said that he will not use it.
    constituents: {s: entity, v: exists, v-pp1: human, v-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: [v-np1, v-pp1]
  - id: news-61
    text: The bank has written to customers with fixed mortgages who may have been overcharged.
    constituents: {s: group, v: exists, v-pp1: human, v-pp2: entity}
    context: {prev1: noun, last-type: pp, last-class: entity}
    class: v-pp1
  - id: news-62
    text: After the verdict the defendant, who had shown no emotion, began to weep.
    constituents: {pre-pp1: entity, s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: news-63
    text: The programme trains refugees who were doctors in their own countries.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: news-64
    text: The decision rests with the trustees, who meet in October.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: news-65
    text: Reporters asked the minister who had signed the contract, but she would not tell them.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: none
  - id: news-66
    text: The visitors were beaten by Norcaster, who now top the league.
    constituents: {s: human, v: exists, v-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp1
  - id: news-67
    text: The tax falls hardest on families who heat their homes with oil.
    constituents: {s: entity, v: exists, v-pp1: group}
    context: {prev1: noun, last-type: pp, last-class: group}
    class: v-pp1
  - id: news-68
    text: A teacher from the village school, who asked not to be named, described the scene.
    constituents: {s: human, s-pp1: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: s
  - id: news-69
    text: The inquiry criticised the surgeon and the anaesthetist, who had not spoken before the operation.
    constituents: {s: entity, v: exists, do: human, do-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do+do-np1
  - id: news-70
    text: The film stars Mira Castellan as a pilot who loses her sight.
    constituents: {s: entity, v: exists, do: name, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-71
    text: The cuts drew a sharp reply from the head of the library service, who threatened to resign.
    constituents: {s: entity, v: exists, do: entity, do-pp1: human, do-pp2: group}
    context: {prev1: comma, last-type: pp, last-class: group}
    class: do-pp1
  - id: news-72
    text: Victor Amsel, the former ambassador, who died on Thursday, was ninety-one.
    constituents: {s: name, s-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: [s-np1, s]
  - id: news-73
    text: The government has promised help for the fishermen who lost their boats.
    constituents: {s: group, v: exists, do: entity, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: news-74
    text: Soldiers detained a photographer near the border who was carrying no papers.
    constituents: {s: human, v: exists, do: human, do-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do
  - id: news-75
    text: It was the treasurer who first noticed the missing cheques.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: fiction-1
    text: The old man who kept the lighthouse had not spoken to anyone since Easter.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: fiction-2
    text: She looked at her brother, who was pretending to read.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: fiction-3
    text: '"Who is there?" called a voice from the cellar.'
    constituents: {}
    context: {prev1: start}
    class: none
  - id: fiction-4
    text: Marta, who hated parties, stood by the door with her coat on.
    constituents: {s: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: s
  - id: fiction-5
    text: He had once loved a girl from the coast who could whistle through her teeth.
    constituents: {s: human, v: exists, do: human, do-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do
  - id: fiction-6
    text: The door was opened by a maid, who looked him up and down.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: fiction-7
    text: I never learned who had left the flowers.
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: fiction-8
    text: They gave the room at the top of the stairs to the lodger, who paid in advance.
    constituents: {s: human, v: exists, do: place, do-pp1: place, do-pp2: entity, do-pp3: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp3
  - id: fiction-9
    text: There was a boy in our street who kept pigeons.
    constituents: {s: entity, v: exists, do: human, do-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do
  - id: fiction-10
    text: The captain turned to Osgood, who shrugged.
    constituents: {s: human, v: exists, v-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp1
  - id: fiction-11
    text: A stranger came to the inn who would not give his name.
    constituents: {s: human, v: exists, v-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: s
  - id: fiction-12
    text: She thought of her mother, who would have known what to do.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: fiction-13
    text: The woman in the green hat, who had been listening all along, put down her cup.
    constituents: {s: human, s-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: s
  - id: fiction-14
    text: He woke the twins, who had fallen asleep in the hay.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: fiction-15
    text: It was Agnes who found the key.
    constituents: {s: entity, v: exists, do: name}
    context: {prev1: noun, last-type: np, last-class: name}
    class: do
  - id: fiction-16
    text: We were met at the station by my uncle, who had brought the wrong car.
    constituents: {s: human, v: exists, v-pp1: place, v-pp2: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp2
  - id: fiction-17
    text: He could not remember who he had been talking to.
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: fiction-18
    text: The letter was from a cousin in Lisbon who wanted money.
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: v-pp1
  - id: fiction-19
    text: She married a dentist, who bored her for forty years.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: fiction-20
    text: My grandmother, who trusted nobody, kept her savings in a boot.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: fiction-21
    text: The king sent for the cook and the gardener, who arrived trembling.
    constituents: {s: human, v: exists, v-pp1: human, v-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: v-pp1+v-np1
  - id: fiction-22
    text: Edwin handed the lantern to the smallest child, who held it very carefully.
    constituents: {s: name, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: fiction-23
    text: He was the kind of man who counts his change twice.
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: fiction-24
    text: The dog belonged to a widow at the end of the lane, who called it Bishop.
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: place, v-pp3: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: v-pp1
  - id: fiction-25
    text: And who would believe her now?
    constituents: {}
    context: {prev1: conjunction}
    class: none
  - id: fiction-26
    text: I shared a desk with Peter Lusk, who smelled of paraffin.
    constituents: {s: human, v: exists, do: entity, do-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: do-pp1
  - id: fiction-27
    text: The soldiers, who had eaten nothing since dawn, fell on the bread.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: fiction-28
    text: She envied people who could sleep on trains.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: fiction-29
    text: In the kitchen he found his aunt, who was plucking a goose.
    constituents: {pre-pp1: place, s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: fiction-30
    text: The house had been built by a sea captain who was afraid of stairs.
    constituents: {s: place, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: fiction-31
    text: Clara introduced her fiancé, a pale young man, who bowed too low.
    constituents: {s: name, v: exists, do: human, do-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: [do-np1, do]
  - id: fiction-32
    text: He knew perfectly well who she was.
    constituents: {s: human, v: exists}
    context: {prev1: adverb, last-type: v, last-class: exists}
    class: none
  - id: fiction-33
    text: The girl with the violin, who had missed her stop, began to cry.
    constituents: {s: human, s-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: s
  - id: fiction-34
    text: They buried him beside his wife, who had died the winter before.
    constituents: {s: human, v: exists, do: human, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: fiction-35
    text: Everyone who mattered had already gone home.
    constituents: {s: human}
    context: {prev1: pronoun, last-type: np, last-class: human}
    class: s
  - id: fiction-36
    text: The noise brought out the landlord, who was holding a poker.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: fiction-37
    text: I had a friend at school who could draw horses.
    constituents: {s: human, v: exists, do: human, do-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do
  - id: fiction-38
    text: She wrote long letters to her sister in Canada, who never answered.
    constituents: {s: human, v: exists, do: entity, do-pp1: human, do-pp2: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: do-pp1
  - id: fiction-39
    text: The inspector, who had heard it all before, lit his pipe.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: fiction-40
    text: He stepped on the foot of a large woman, who said nothing at all.
    constituents: {s: human, v: exists, v-pp1: entity, v-pp2: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp2
  - id: fiction-41
    text: Nobody spoke who had anything to lose.
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: s
  - id: fiction-42
    text: The children ran to Nan, who gathered them into her apron.
    constituents: {s: human, v: exists, v-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp1
  - id: fiction-43
    text: '"Tell me who sent you," she said.'
    constituents: {v: exists, do: human}
    context: {prev1: pronoun, last-type: np, last-class: human}
    class: none
  - id: fiction-44
    text: At last they came upon a shepherd, who pointed silently to the west.
    constituents: {pre-pp1: time, s: human, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: fiction-45
    text: The ferryman had a daughter who had never seen the other bank.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: fiction-46
    text: Mr Pell, the curate, who was short-sighted, greeted the hatstand.
    constituents: {s: name, s-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: [s-np1, s]
  - id: fiction-47
    text: She was watching the man at the next table, who was tearing his napkin into strips.
    constituents: {s: human, v: exists, do: human, do-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: do
  - id: fiction-48
    text: The news came as a relief to Jonas, who had never wanted the farm.
    constituents: {s: entity, v: exists, v-pp1: entity, v-pp2: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp2
  - id: fiction-49
    text: He dreamed of his father and his brothers, who were mending nets in the sun.
    constituents: {s: human, v: exists, v-pp1: human, v-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: v-pp1+v-np1
  - id: fiction-50
    text: I, who had never left the valley, was to be sent to the capital.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: fiction-51
    text: The queen distrusted anyone who smiled before noon.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: pronoun, last-type: np, last-class: human}
    class: do
  - id: fiction-52
    text: The parcel was addressed to a Miss Harrow, who had moved away years ago.
    constituents: {s: entity, v: exists, v-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp1
  - id: fiction-53
    text: She wondered who else had a key.
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: fiction-54
    text: A tall boy with a bandaged hand, who seemed to be the leader, stepped forward.
    constituents: {s: human, s-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: s
  - id: fiction-55
    text: They hired a guide in the last village, who deserted them on the second night.
    constituents: {s: human, v: exists, do: human, do-pp1: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: do
  - id: fiction-56
    text: He sat between two nuns who were sharing an orange.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: fiction-57
    text: The cat adored Felix, who was allergic to it.
    constituents: {s: entity, v: exists, do: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: do
  - id: fiction-58
    text: The portrait showed the first owner of the house, who had been hanged.
    constituents: {s: entity, v: exists, do: human, do-pp1: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: do
  - id: fiction-59
    text: Her husband, who had been asleep, asked what time it was.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: fiction-60
    text: I borrowed a ladder from the people next door, who wanted to know why.
    constituents: {s: human, v: exists, do: entity, do-pp1: human, do-np1: place}
    context: {prev1: comma, last-type: np, last-class: place}
    class: do-pp1
  - id: fiction-61
    text: The witch laughed at the prince, who had forgotten his sword.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: fiction-62
    text: It did not matter who had started it.
    constituents: {s: entity, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: fiction-63
    text: Ruth kissed the baby, who sneezed.
    constituents: {s: name, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: fiction-64
    text: The road was crowded with pilgrims, who sang as they walked.
    constituents: {s: place, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: fiction-65
    text: The only passenger who stayed awake was a priest.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: fiction-66
    text: He owed his life to the wife of a charcoal burner, who hid him under her floor.
    constituents: {s: human, v: exists, do: entity, do-pp1: human, do-pp2: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: fiction-67
    text: She had a horror of men who explained things.
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: fiction-68
    text: Behind the counter stood a clerk who might have been a hundred.
    constituents: {pre-pp1: place, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: fiction-69
    text: The doctor and his wife, who had no children, took the boy in.
    constituents: {s: human, s-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s+s-np1
  - id: fiction-70
    text: We told the whole story to the sergeant, who wrote none of it down.
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: fiction-71
    text: He was a quiet child, who preferred maps to games.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: fiction-72
    text: The carriage stopped for an old woman with a basket, who climbed in uninvited.
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: v-pp1
  - id: fiction-73
    text: She asked the porter who lived on the third floor, and he said that nobody did.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: none
  - id: fiction-74
    text: The youngest of the sisters, who was called Bett, had the best voice.
    constituents: {s: human, s-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: s
  - id: fiction-75
    text: I pitied the poor tutor, who was paid in candles.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: speech-1
    text: I know a guy who can fix that for you.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: speech-2
    text: Who told you that?
    constituents: {}
    context: {prev1: start}
    class: none
  - id: speech-3
    text: My sister, who lives in Leeds, says it's been snowing all week.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: speech-4
    text: You should talk to someone who actually works there.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: pronoun, last-type: pp, last-class: human}
    class: v-pp1
  - id: speech-5
    text: I don't care who wins, honestly.
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: speech-6
    text: We had this teacher in fourth grade who made us sing the times tables.
    constituents: {s: human, v: exists, do: human, do-pp1: time}
    context: {prev1: noun, last-type: pp, last-class: time}
    class: do
  - id: speech-7
    text: People who say that have never had kids.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: speech-8
    text: I want to thank my coach, Sam Whitlow, who never gave up on me.
    constituents: {s: human, v: exists, do: human, do-np1: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: [do-np1, do]
  - id: speech-9
    text: She's the one who wanted a dog.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: pronoun, last-type: np, last-class: human}
    class: do
  - id: speech-10
    text: So who is coming on Saturday?
    constituents: {}
    context: {prev1: adverb}
    class: none
  - id: speech-11
    text: I got a call from a woman at the bank who said my card had been copied.
    constituents: {s: human, v: exists, do: entity, do-pp1: human, do-pp2: group}
    context: {prev1: noun, last-type: pp, last-class: group}
    class: do-pp1
  - id: speech-12
    text: We owe a great debt to those who came before us.
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: pronoun, last-type: pp, last-class: human}
    class: do-pp1
  - id: speech-13
    text: The guy who sold us the house never mentioned the damp.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: speech-14
    text: I was sitting next to this couple who argued the whole flight.
    constituents: {s: human, v: exists, v-pp1: group}
    context: {prev1: noun, last-type: pp, last-class: group}
    class: v-pp1
  - id: speech-15
    text: Guess who I ran into at the market.
    constituents: {v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: speech-16
    text: There are a lot of people in this room who remember the old factory.
    constituents: {s: entity, v: exists, do: number, do-pp1: human, do-pp2: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do-pp1
  - id: speech-17
    text: I'm staying with my cousin, who has a spare room.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: speech-18
    text: We need a leader who listens.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: speech-19
    text: It depends on who you ask.
    constituents: {s: entity, v: exists}
    context: {prev1: preposition, last-type: v, last-class: exists}
    class: none
  - id: speech-20
    text: A friend of mine who works nights says the same thing.
    constituents: {s: human, s-pp1: human}
    context: {prev1: pronoun, last-type: pp, last-class: human}
    class: s
  - id: speech-21
    text: Please welcome our next speaker, who has come all the way from Nairobi.
    constituents: {v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: speech-22
    text: I feel sorry for the kids who have to take the bus.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: speech-23
    text: He's got a brother in the navy who sends him postcards.
    constituents: {s: human, v: exists, do: human, do-pp1: group}
    context: {prev1: noun, last-type: pp, last-class: group}
    class: do
  - id: speech-24
    text: Somebody phoned earlier who wanted to talk about the van.
    constituents: {s: human, v: exists}
    context: {prev1: adverb, last-type: v, last-class: exists}
    class: s
  - id: speech-25
    text: I'd like to thank my mum and my dad, who drove me to every practice.
    constituents: {s: human, v: exists, do: human, do-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do+do-np1
  - id: speech-26
    text: Do you know who left this here?
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: speech-27
    text: They gave the job to Priya, who totally deserves it.
    constituents: {s: human, v: exists, do: entity, do-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: do-pp1
  - id: speech-28
    text: Anybody who wants a ticket should see me afterwards.
    constituents: {s: human}
    context: {prev1: pronoun, last-type: np, last-class: human}
    class: s
  - id: speech-29
    text: I met a nurse on the ward who remembered my father.
    constituents: {s: human, v: exists, do: human, do-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do
  - id: speech-30
    text: This award belongs to the whole team, who did the real work.
    constituents: {s: entity, v: exists, v-pp1: group}
    context: {prev1: comma, last-type: pp, last-class: group}
    class: v-pp1
  - id: speech-31
    text: That's not who we are.
    constituents: {s: entity, v: exists}
    context: {prev1: adverb, last-type: v, last-class: exists}
    class: none
  - id: speech-32
    text: We have neighbours who play the drums.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: speech-33
    text: The lady at the desk, who was lovely by the way, found us another room.
    constituents: {s: human, s-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: s
  - id: speech-34
    text: I heard it from Gus, who heard it from the postman.
    constituents: {s: human, v: exists, do: entity, do-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: do-pp1
  - id: speech-35
    text: Tonight I speak for every parent who has waited months for an appointment.
    constituents: {pre-np1: time, s: human, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: speech-36
    text: You're the only person who noticed.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: speech-37
    text: But who is going to pay for all this?
    constituents: {}
    context: {prev1: conjunction}
    class: none
  - id: speech-38
    text: I work with a lot of students who are the first in their family at college.
    constituents: {s: human, v: exists, v-pp1: number, v-pp2: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp2
  - id: speech-39
    text: My boss, who is never on time, gave us a lecture about punctuality.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: speech-40
    text: We ended up asking a farmer, who towed us out with his tractor.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: speech-41
    text: She's going out with some guy from her gym who sells insurance.
    constituents: {s: human, v: exists, v-pp1: human, v-pp2: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: v-pp1
  - id: speech-42
    text: I have no idea who that is.
    constituents: {s: human, v: exists, do: entity}
    context: {prev1: noun, last-type: np, last-class: entity}
    class: none
  - id: speech-43
    text: Let us remember the men and women who built this bridge.
    constituents: {v: exists, do: human, do-np1: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do+do-np1
  - id: speech-44
    text: It was my neighbour who called the ambulance.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: speech-45
    text: I left a message with the receptionist, who promised to pass it on.
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: speech-46
    text: The kids in my class who read at home are miles ahead.
    constituents: {s: human, s-pp1: group}
    context: {prev1: noun, last-type: pp, last-class: group}
    class: s
  - id: speech-47
    text: We're looking for volunteers who can spare an hour a week.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: speech-48
    text: Show me who did it.
    constituents: {v: exists, do: human}
    context: {prev1: pronoun, last-type: np, last-class: human}
    class: none
  - id: speech-49
    text: I had an uncle who ate raw onions like apples.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: speech-50
    text: He came with his new girlfriend, Tess, who turned out to be a judge.
    constituents: {s: human, v: exists, v-pp1: human, v-np1: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: [v-np1, v-pp1]
  - id: speech-51
    text: This country has always made room for people who are willing to work.
    constituents: {s: place, v: exists, do: entity, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: speech-52
    text: The plumber who came last time was much cheaper.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: speech-53
    text: I spoke to the manager of the store, who couldn't have cared less.
    constituents: {s: human, v: exists, v-pp1: human, v-pp2: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: v-pp1
  - id: speech-54
    text: We were arguing about who should drive.
    constituents: {s: human, v: exists}
    context: {prev1: preposition, last-type: v, last-class: exists}
    class: none
  - id: speech-55
    text: You can't trust a builder who is free tomorrow.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: speech-56
    text: I bought it off a man at the fair who makes them himself.
    constituents: {s: human, v: exists, do: entity, do-pp1: human, do-pp2: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do-pp1
  - id: speech-57
    text: And then my dad, who can't swim, jumps in after it.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: speech-58
    text: I yield to my colleague from the eastern district, who has studied this question closely.
    constituents: {s: human, v: exists, v-pp1: human, v-pp2: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: v-pp1
  - id: speech-59
    text: They've got three daughters, who all play the cello.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: speech-60
    text: Who wants more potatoes?
    constituents: {}
    context: {prev1: start}
    class: none
  - id: speech-61
    text: I'm grateful to everyone who wrote to me.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: pronoun, last-type: pp, last-class: human}
    class: v-pp1
  - id: speech-62
    text: We lost a customer last month who had been with us for twenty years.
    constituents: {s: human, v: exists, do: human, do-np1: time}
    context: {prev1: noun, last-type: np, last-class: time}
    class: do
  - id: speech-63
    text: One of the drivers, who I won't name, went home with the keys.
    constituents: {s: number, s-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: s
  - id: speech-64
    text: I showed the rash to the pharmacist, who sent me straight to the doctor.
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: speech-65
    text: He's just somebody who likes an argument.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: pronoun, last-type: np, last-class: human}
    class: do
  - id: speech-66
    text: I can't tell who is winning.
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: speech-67
    text: Our thanks go to the staff of the kitchen, who fed four hundred of us.
    constituents: {s: entity, v: exists, v-pp1: group, v-pp2: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: v-pp1
  - id: speech-68
    text: She takes after her grandfather, who was just as stubborn.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: speech-69
    text: Those of you who were here last year will know the routine.
    constituents: {s: human, s-pp1: human}
    context: {prev1: pronoun, last-type: pp, last-class: human}
    class: s
  - id: speech-70
    text: I've got a colleague with twins who hasn't slept since June.
    constituents: {s: human, v: exists, do: human, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do
  - id: speech-71
    text: We stayed with a family in the hills who kept bees.
    constituents: {s: human, v: exists, v-pp1: group, v-pp2: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: v-pp1
  - id: speech-72
    text: Ask Dee, who knows everything.
    constituents: {v: exists, do: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: do
  - id: speech-73
    text: It's hard on the ones who stay behind.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: pronoun, last-type: pp, last-class: human}
    class: v-pp1
  - id: speech-74
    text: The woman who cuts my hair is moving to Spain.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: speech-75
    text: I keep getting emails from a recruiter who thinks I'm a welder.
    constituents: {s: human, v: exists, do: entity, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: academic-1
    text: Participants who failed the attention check were excluded from the analysis.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: academic-2
    text: We interviewed forty teachers who had left the profession within five years.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: academic-3
    text: The term was coined by Aldous Renn, who used it in a narrower sense.
    constituents: {s: entity, v: exists, v-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp1
  - id: academic-4
    text: The effect was strongest among children who had no siblings.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-5
    text: The question of who counts as a citizen runs through the whole period.
    constituents: {s: entity}
    context: {prev1: preposition, last-type: np, last-class: entity}
    class: none
  - id: academic-6
    text: The sample included patients with diabetes who were treated at two clinics.
    constituents: {s: entity, v: exists, do: human, do-pp1: entity}
    context: {prev1: noun, last-type: pp, last-class: entity}
    class: do
  - id: academic-7
    text: This view was challenged by Okafor and Lindqvist, who found no such pattern.
    constituents: {s: entity, v: exists, v-pp1: name, v-np1: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: v-pp1+v-np1
  - id: academic-8
    text: Speakers who acquired the language late show more variation.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: academic-9
    text: The transcripts were coded by two assistants, who did not know the hypothesis.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-10
    text: The guild admitted only the sons of masters, who paid a reduced fee.
    constituents: {s: group, v: exists, do: human, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do
  - id: academic-11
    text: We follow Tanabe, who treats the particle as a clitic.
    constituents: {s: human, v: exists, do: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: do
  - id: academic-12
    text: Students in the second group, who received no feedback, improved less.
    constituents: {s: human, s-pp1: group}
    context: {prev1: comma, last-type: pp, last-class: group}
    class: s
  - id: academic-13
    text: The records do not show who owned the mill.
    constituents: {s: entity, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: academic-14
    text: The risk is higher for women who smoke.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-15
    text: The estate passed to his widow, Margery, who held it until her death.
    constituents: {s: entity, v: exists, v-pp1: human, v-np1: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: [v-np1, v-pp1]
  - id: academic-16
    text: The survey reached households in rural areas who had no access to the internet.
    constituents: {s: entity, v: exists, do: group, do-pp1: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: do
  - id: academic-17
    text: Several respondents were excluded who had moved during the study.
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: s
  - id: academic-18
    text: The model assumes a consumer who knows all prices.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: academic-19
    text: The theory owes much to the work of Ferrante, who first measured the effect.
    constituents: {s: entity, v: exists, do: number, do-pp1: entity, do-pp2: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: do-pp2
  - id: academic-20
    text: Historians who rely on these accounts must allow for their bias.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: academic-21
    text: We compared these readers with a control group, who saw the same sentences without commas.
    constituents: {s: human, v: exists, do: human, do-pp1: group}
    context: {prev1: comma, last-type: pp, last-class: group}
    class: do-pp1
  - id: academic-22
    text: The reform benefited landowners, who could now enclose the commons.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: academic-23
    text: Each child was tested by an experimenter who sat behind a screen.
    constituents: {s: human, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-24
    text: Power determines who speaks and for how long.
    constituents: {s: entity, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: academic-25
    text: The author of the chronicle, who was probably a monk, says little about trade.
    constituents: {s: human, s-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: s
  - id: academic-26
    text: The study followed a cohort of nurses who were born in the same year.
    constituents: {s: entity, v: exists, do: group, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: academic-27
    text: The questionnaire was sent to the parents of each pupil, who returned it by post.
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-28
    text: Infants who hear two languages distinguish them early.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: academic-29
    text: The city attracted merchants and craftsmen, who settled outside the walls.
    constituents: {s: place, v: exists, do: human, do-np1: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do+do-np1
  - id: academic-30
    text: A similar argument is made by Delacroix, who draws on parish registers.
    constituents: {s: entity, v: exists, v-pp1: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp1
  - id: academic-31
    text: We thank two anonymous reviewers, who pointed out an error in the proof.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: academic-32
    text: Mortality was lower in patients over seventy who had been vaccinated.
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: number}
    context: {prev1: noun, last-type: pp, last-class: number}
    class: v-pp1
  - id: academic-33
    text: It is often unclear who benefits from such subsidies.
    constituents: {s: entity, v: exists}
    context: {prev1: adjective, last-type: v, last-class: exists}
    class: none
  - id: academic-34
    text: The narrator, who is never named, addresses the reader directly.
    constituents: {s: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: s
  - id: academic-35
    text: The law gave new rights to tenants who had improved their land.
    constituents: {s: entity, v: exists, do: entity, do-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: do-pp1
  - id: academic-36
    text: The trial enrolled adults with chronic pain who had not responded to other treatment.
    constituents: {s: entity, v: exists, do: human, do-pp1: entity}
    context: {prev1: noun, last-type: pp, last-class: entity}
    class: do
  - id: academic-37
    text: The manuscript was copied by a scribe who knew no Greek.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-38
    text: Workers with long contracts, who are costly to dismiss, were largely unaffected.
    constituents: {s: human, s-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: s
  - id: academic-39
    text: The first objection comes from philosophers who deny that beliefs are states at all.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-40
    text: The emperor depended on the governors of the provinces, who collected the taxes.
    constituents: {s: human, v: exists, v-pp1: human, v-pp2: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: v-pp1
  - id: academic-41
    text: We asked each informant who they would turn to for advice.
    constituents: {s: human, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: none
  - id: academic-42
    text: The data describe people who applied for asylum between the two censuses.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: academic-43
    text: In the second experiment, listeners who heard the pause chose the earlier noun.
    constituents: {pre-pp1: entity, s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: academic-44
    text: The method was refined by his student, Irena Volk, who applied it to glaciers.
    constituents: {s: entity, v: exists, v-pp1: human, v-np1: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: [v-np1, v-pp1]
  - id: academic-45
    text: The policy had little effect on the poorest farmers, who seldom sell their crop.
    constituents: {s: entity, v: exists, do: entity, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: academic-46
    text: The novel centres on a clerk in a provincial town who forges a will.
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: v-pp1
  - id: academic-47
    text: Readers who want the details will find them in the appendix.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: academic-48
    text: The results agree with those of Mbeki, who studied a larger population.
    constituents: {s: entity, v: exists, v-pp1: entity, v-pp2: name}
    context: {prev1: comma, last-type: pp, last-class: name}
    class: v-pp2
  - id: academic-49
    text: The clinic refers patients to a specialist, who makes the final diagnosis.
    constituents: {s: group, v: exists, do: human, do-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: do-pp1
  - id: academic-50
    text: Who gains from migration, and why, is the subject of the next chapter.
    constituents: {}
    context: {prev1: start}
    class: none
  - id: academic-51
    text: The movement was led by artisans, who had the most to lose from the machines.
    constituents: {s: group, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-52
    text: The proportion of graduates who find work within a year has fallen.
    constituents: {s: number, s-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: s-pp1
  - id: academic-53
    text: We recruited twenty native speakers of Dutch, who were paid for their time.
    constituents: {s: human, v: exists, do: human, do-pp1: entity}
    context: {prev1: comma, last-type: pp, last-class: entity}
    class: do
  - id: academic-54
    text: Few scholars remain who can read the script.
    constituents: {s: human, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: s
  - id: academic-55
    text: The treaty was resented by the nobility, who had not been consulted.
    constituents: {s: entity, v: exists, v-pp1: group}
    context: {prev1: comma, last-type: pp, last-class: group}
    class: v-pp1
  - id: academic-56
    text: The game has two players, who move in turn.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: comma, last-type: np, last-class: human}
    class: do
  - id: academic-57
    text: The mothers of these children, who were interviewed separately, gave a different account.
    constituents: {s: human, s-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: s
  - id: academic-58
    text: The burden of care falls on relatives who live nearby.
    constituents: {s: entity, s-pp1: entity, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-59
    text: The analysis distinguishes between employees who chose to retire and all the rest.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: noun, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-60
    text: The court must establish who had custody at the time.
    constituents: {s: group, v: exists}
    context: {prev1: verb, last-type: v, last-class: exists}
    class: none
  - id: academic-61
    text: The school was founded by a group of physicians, who taught without pay.
    constituents: {s: group, v: exists, v-pp1: group, v-pp2: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: [v-pp2, v-pp1]
  - id: academic-62
    text: An observer who moves with the clock measures no delay.
    constituents: {s: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: s
  - id: academic-63
    text: The poem is dedicated to the patron of the abbey, who had paid for its roof.
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: place}
    context: {prev1: comma, last-type: pp, last-class: place}
    class: v-pp1
  - id: academic-64
    text: The intervention targeted adolescents at risk who had missed a month of school.
    constituents: {s: entity, v: exists, do: human, do-pp1: entity}
    context: {prev1: noun, last-type: pp, last-class: entity}
    class: do
  - id: academic-65
    text: Errors were more frequent among the older participants, who also responded more slowly.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-66
    text: Darrow and Singh, who used the same materials, report a smaller effect.
    constituents: {s: name, s-np1: name}
    context: {prev1: comma, last-type: np, last-class: name}
    class: s+s-np1
  - id: academic-67
    text: The census omits servants who slept elsewhere.
    constituents: {s: entity, v: exists, do: human}
    context: {prev1: noun, last-type: np, last-class: human}
    class: do
  - id: academic-68
    text: Consent was obtained from a guardian, who stayed in the room throughout.
    constituents: {s: entity, v: exists, v-pp1: human}
    context: {prev1: comma, last-type: pp, last-class: human}
    class: v-pp1
  - id: academic-69
    text: The number of voters in the cities who changed parties was small.
    constituents: {s: number, s-pp1: human, s-pp2: place}
    context: {prev1: noun, last-type: pp, last-class: place}
    class: s-pp1
  - id: academic-70
    text: The ritual is performed by the eldest woman in the household, who fasts beforehand.
    constituents: {s: entity, v: exists, v-pp1: human, v-pp2: group}
    context: {prev1: comma, last-type: pp, last-class: group}
    class: v-pp1
