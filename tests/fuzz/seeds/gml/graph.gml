graph [
# note
directed 1
node [ id 0 label "caf&#233;" ]
node [ id 1 label "b" ]
edge [ source 0 target 1 value 3 ]
]
