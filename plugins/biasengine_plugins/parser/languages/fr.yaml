# French. The word lists are model-labelled.
wh_words: >
  qui que qu' qu’ dont lequel laquelle lesquels lesquelles
  auquel auxquels auxquelles duquel desquels desquelles
relatives: où quoi
head: first
adjectives: after
wants:
  human: lui eux
pronouns:
  masc-sing: il lui
  fem-sing: elle
  masc-plur: ils eux
  fem-plur: elles
  possessor: son sa ses
  plur-possessor: leur leurs
possessives: mon ma mes ton ta tes son sa ses notre nos votre vos leur leurs
determiners:
  definite: le la les l' l’
  indefinite: un une des du de d' d’
  demonstrative: ce cet cette ces
  quantifier: tout toute tous toutes chaque aucun aucune plusieurs quelques certains certaines
elisions: l d j m n s t c qu jusqu lorsqu puisqu quoiqu
enclitics: je tu il elle on nous vous ils elles ce moi toi lui leur le la les en y t ci là
abbreviations: m. mm. mme. mlle. dr. st. ste. cf. av. env.
copulas: être devenir sembler rester paraître
partitives: de d' d’
verbs:
  saying: >
    dire demander savoir croire penser expliquer affirmer déclarer annoncer ajouter indiquer estimer
    montrer voir comprendre rappeler décider espérer vouloir considérer falloir ignorer préciser
  causing: signifier faire causer provoquer permettre entraîner conduire donner rendre empêcher aider
classes:
  human: >
    je tu nous vous moi toi lui eux quelqu'un ceux
    personne gens homme femme enfant garçon fille père mère fils frère sœur mari époux épouse oncle
    tante ami amie voisin voisine monsieur madame roi reine prince empereur président ministre maire
    député chef colonel général capitaine soldat policier juge avocat médecin docteur infirmière
    patient étudiant étudiante élève professeur maître auteur écrivain acteur actrice directeur
    directrice joueur ouvrier employé servante client citoyen habitant membre victime témoin
    chercheur expert candidat -iste -icien -logue
  group: >
    groupe équipe famille entreprise société compagnie gouvernement organisation parti comité conseil
    armée communauté population université école église tribunal parlement banque association
  place: >
    lieu endroit zone région pays état ville village commune province île terre monde rue rivière
    fleuve mer montagne parc bâtiment maison chambre bureau magasin hôtel hôpital musée centre
  time: temps moment fois heure jour nuit semaine mois an année siècle époque période saison
  quantity: nombre partie plupart majorité moitié reste série type sorte quantité ensemble million millier %
  abstract: -tion -sion -ment -ité -isme -ance -ence -esse
